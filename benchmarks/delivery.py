"""What exactly once costs beside at least once: CPU for a post, and latency at a steady rate.

The trials are those of worker.py and latency.py, and the reader sees only committed records. The
deliveries take turns, and each figure is the median of the rounds. Needs Linux, Java, Maven, kcat.
"""

from statistics import median, quantiles

from cluster import local_kafka
from corpora import print_heading, print_row
from english_posts import read_tweets
from latency import RATE, SECONDS, WARM_UP_POSTS, through_worker
from speed_options import option_parser
from worker import Trial, measure

DELIVERIES = ("at_least_once", "exactly_once")
POSTS = 100_000


def one_round(broker: str, delivery: str, number: int, tweets: list[str], steady: int) -> tuple:
    """Microseconds of CPU for a post, flat out and at the steady rate; then p50 and p99."""
    flat_out = measure(broker, Trial(delivery, f"{delivery}{number}", delivery=delivery), tweets)
    times, load = through_worker(broker, f"steady_{delivery}{number}", tweets[:steady], delivery)
    cuts = quantiles(times, n=100)
    return 1e6 * flat_out.work / len(tweets), 1e6 * load / RATE, cuts[49], cuts[98]


def main() -> None:
    parser = option_parser(__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    steady = WARM_UP_POSTS + round(SECONDS * RATE * options.scale)
    tweets = read_tweets(options.data, max(steady, round(POSTS * options.scale)))
    with local_kafka() as broker:
        rounds = [
            [one_round(broker, delivery, number, tweets, steady) for delivery in DELIVERIES]
            for number in range(options.rounds)
        ]
    figures = [[*map(median, zip(*runs, strict=True))] for runs in zip(*rounds, strict=True)]

    print(f"\n{len(tweets):,} distinct tweets flat out, and {steady:,} at {RATE:,} a second.")
    print_heading("Delivery", "CPU µs a post, flat out", "At the steady rate", "p50, ms", "p99, ms")
    for delivery, row in zip(DELIVERIES, figures, strict=True):
        print_row(f"`{delivery}`", *row)
    print_row("Ratio", *(f"{second / first:.2f}" for first, second in zip(*figures, strict=True)))


if __name__ == "__main__":
    main()
