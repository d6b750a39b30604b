"""onnxruntime sessions set up to share a small board's cores and memory."""

from pathlib import Path

import onnxruntime

from appliance.core.errors import ApplianceError


def session_options(threads: int = 1) -> onnxruntime.SessionOptions:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.inter_op_num_threads = 1
    options.log_severity_level = 4
    # An arena keeps each model's largest working space for good: 90 MB in all, and no faster.
    options.enable_cpu_mem_arena = False
    # A plan is cached for each shape of input, and every length of speech is another shape.
    options.enable_mem_pattern = False
    # Idle threads would otherwise spin on a core that another engine needs.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return options


def open_session(model: Path | bytes, threads: int = 1) -> onnxruntime.InferenceSession:
    options = session_options(threads)
    try:
        session = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
    except Exception as error:  # onnxruntime's own errors share no narrower base class
        name = model if isinstance(model, Path) else "a model"
        raise ApplianceError(f"{name} is damaged: run `appliance models fetch`") from error
    session._model_bytes = None  # a second copy, kept only to fall back on another provider
    return session
