import statistics
import time

RATIO_HEADERS = ["Work", "Peer", "scorelib", "Peer's time", "Ratio"]


def measure_medians(run_count, *jobs):
    """The jobs take turns, so that all meet the same noise. A job returns its own seconds."""
    samples = [[job() for job in jobs] for _ in range(run_count)]
    return [statistics.median(times) for times in zip(*samples, strict=True)]


def create_job(work):
    def measure_seconds():
        start = time.perf_counter()
        work()
        return time.perf_counter() - start

    return measure_seconds


def format_time(seconds):
    return f"{seconds * 1000:,.0f} ms" if seconds >= 0.01 else f"{seconds * 1000:.2g} ms"


def print_table(headers, rows):
    for row in (headers, ["---"] * len(headers)):
        print("|", " | ".join(row), "|")
    for row in rows:
        print("|", " | ".join(row), "|", flush=True)
    print()


def format_ratio_row(work, peer, seconds, peer_seconds):
    return [work, peer, format_time(seconds), format_time(peer_seconds), f"{peer_seconds / seconds:.2f}×"]
