"""datetime and queue."""

# ruff: noqa: DTZ004
import queue
from datetime import date, datetime, timedelta


def attempt(action):
    try:
        print(action())
    except Exception as error:  # noqa: BLE001
        print(f"{type(error).__name__}: {error}")


moment = datetime(2024, 2, 28, 23, 59, 30)
span = timedelta(days=1.5, milliseconds=2.5, minutes=-3)
print(moment + span, repr(moment - span), repr(span), -span, span / 7, span * 0.3, span // span)
print(f"{moment:%A %d %b %Y, %H:%M:%S.%f %%f}", moment.isoformat(timespec="minutes"), moment.date())
print(moment - datetime(1969, 1, 1), moment.replace(year=1).toordinal(), moment.weekday())
print(date(2024, 3, 1) - timedelta(1), date.fromordinal(1), datetime.utcfromtimestamp(1e9 + 0.25))
print(moment < moment + span, moment == moment.date(), timedelta(), span.total_seconds())
attempt(lambda: date(2023, 2, 29))
attempt(lambda: datetime(2023, 1, 1, 24))
attempt(lambda: date(9999, 12, 31) + timedelta(1))
attempt(lambda: timedelta("1"))

for kind in (queue.Queue, queue.LifoQueue, queue.PriorityQueue):
    line = kind(3)
    for item in (2, 1, 3):
        line.put(item)
    attempt(lambda line=line: line.put_nowait(4))
    print([line.get() for _ in range(line.qsize())], line.empty())
    attempt(line.get_nowait)
