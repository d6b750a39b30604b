"""The audio process on a real stream, whose device admits to one stereo format each way."""

import os

from appliance.audio import process
from appliance.audio.io import drivers, duplex


def open_fussy_driver(name):
    driver = drivers.open_driver(name)
    rates = {True: int(os.environ["RATE_IN"]), False: int(os.environ["RATE_OUT"])}
    driver.accepts = lambda port, recording: (port.rate, port.channels) == (rates[recording], 2)
    return driver


def serve(*arguments):
    duplex.open_driver = open_fussy_driver
    process.serve(*arguments)
