from concurrent.futures import ThreadPoolExecutor, wait

from ownwords.assistant.background import Foreground


def test_spare_time_begins_when_the_last_of_the_foreground_work_ends():
    foreground = Foreground()
    with ThreadPoolExecutor(1) as thread:
        with foreground:
            with foreground:
                spare = thread.submit(foreground.wait_until_idle)
            assert not wait([spare], timeout=0.05).done
        assert wait([spare], timeout=10).done
