"""What hashtags cost the worker, on distinct tweets, measured as worker.py measures."""

from statistics import median

from cluster import local_kafka
from english_posts import read_tweets
from speed_options import option_parser
from worker import Trial, measure

APPLICATIONS = "stream_norm", "worker_without_hashtags"


def main():
    parser = option_parser(__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    tweets = read_tweets(options.data, round(100_000 * options.scale))
    ratios = []
    with local_kafka() as broker:
        for number in range(options.rounds):
            trials = [Trial(one, f"{one}{number}", application=one) for one in APPLICATIONS]
            ours, without = (measure(broker, trial, tweets).work for trial in trials)
            ratios.append(ours / without)
    tagged = sum("#" in tweet for tweet in tweets) / len(tweets)
    print(f"{len(tweets):,} tweets, {tagged:.0%} with a #. CPU time ÷ that with no hashtags:")
    print(f"median {median(ratios):.3f}, from {min(ratios):.3f} to {max(ratios):.3f}")


if __name__ == "__main__":
    main()
