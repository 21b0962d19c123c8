"""The worker as it would be if records had no hashtags, for `faust -A`."""

import stream_norm.normalizer


class NoFinder:
    def __init__(self, pack):
        pass

    def find(self, post):
        return ()


stream_norm.normalizer.HashtagFinder = NoFinder
app = stream_norm.app
