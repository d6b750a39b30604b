# Read by llama.cpp's own build, to make it shorter. Every kind of model stays in.

set(GGML_NATIVE ON CACHE BOOL "")
# What its command-line tools share. The Python package switches this on, and never loads it.
set(LLAMA_BUILD_COMMON OFF)

# The arithmetic is in ggml, which is left as it is. Of the rest, only these files run for each
# token. The others run once or never, and compile several times faster when not optimised.
function(optimise_only_what_is_hot)
    target_compile_options(llama PRIVATE -O0)
    target_precompile_headers(llama PRIVATE
        <algorithm> <functional> <map> <memory> <set> <sstream> <string> <unordered_map> <vector>)
    set(hot llama-batch.cpp llama-kv-cache.cpp llama-vocab.cpp unicode.cpp)
    list(TRANSFORM hot PREPEND "${CMAKE_CURRENT_SOURCE_DIR}/src/")
    set_source_files_properties(${hot} TARGET_DIRECTORY llama
        PROPERTIES COMPILE_OPTIONS -O2 SKIP_PRECOMPILE_HEADERS ON)
endfunction()
cmake_language(DEFER CALL optimise_only_what_is_hot)
