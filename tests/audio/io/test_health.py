from appliance.audio.io.health import HealthMeter


def test_an_xrun_outlives_a_report_that_found_no_room():
    reports, room = [], iter([False, True, True])
    meter = HealthMeter(lambda report: reports.append(report) or next(room))
    for block in range(300):
        meter.account(0.001, xrun=block in (5, 150))
    assert [(len(report.seconds), report.xruns) for report in reports[1:]] == [(100, 2), (100, 0)]
