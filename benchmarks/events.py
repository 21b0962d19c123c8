"""The events that a tweet can be sent in."""

import re

CREATED_AT = "Wed Oct 10 20:19:24 +0000 2018"
FIRST_USER = 2_000_000_000
# The v1.1 stream cuts a longer text here, and repeats it whole in `extended_tweet`.
SHORT_TWEET = 140


def simple_event(key: str, text: str) -> dict:
    return {"id": key, "text": text, "lang": "en"}


def untagged_event(key: str, text: str) -> dict:
    return {"id": key, "text": text}


def full_tweet(key: str, text: str) -> dict:
    """A status with the fields of X's v1.1 stream. All but the text is made up."""
    number = int(key)
    tweet = {
        "created_at": CREATED_AT,
        "id": number,
        "id_str": key,
        "text": text,
        "source": '<a href="https://example.org/download/phone" rel="nofollow">Phone client</a>',
        "truncated": False,
        **dict.fromkeys(["in_reply_to_status_id", "in_reply_to_status_id_str"]),
        **dict.fromkeys(["in_reply_to_user_id", "in_reply_to_user_id_str"]),
        "in_reply_to_screen_name": None,
        "user": _user(FIRST_USER + number),
        **dict.fromkeys(["geo", "coordinates", "place", "contributors"]),
        "is_quote_status": False,
        **dict.fromkeys(["quote_count", "reply_count", "retweet_count", "favorite_count"], 0),
        "entities": _entities(text[:SHORT_TWEET]),
        "favorited": False,
        "retweeted": False,
        "possibly_sensitive": False,
        "filter_level": "low",
        "lang": "en",
        "timestamp_ms": str(1_539_202_764_000 + number),
    }
    if len(text) > SHORT_TWEET:
        tweet |= {"text": f"{text[: SHORT_TWEET - 1]}…", "truncated": True}
        tweet["extended_tweet"] = {
            "full_text": text,
            "display_text_range": [0, len(text)],
            "entities": _entities(text),
        }
    return tweet


def _user(number: int) -> dict:
    images = f"images.example.org/profile_images/{number}{number % 999_983:09}"
    return {
        "id": number,
        "id_str": str(number),
        "name": f"Account {number}",
        "screen_name": f"user{number}",
        "location": "A town, in a country",
        "url": f"https://example.org/{number}",
        "description": f"The profile of account {number}, about as long as most are. ✨ " * 2,
        "translator_type": "none",
        "protected": False,
        "verified": False,
        "followers_count": number % 4999,
        "friends_count": number % 997,
        "listed_count": number % 31,
        "favourites_count": number % 19_997,
        "statuses_count": number % 49_999,
        "created_at": CREATED_AT,
        **dict.fromkeys(["utc_offset", "time_zone", "lang"]),
        "geo_enabled": True,
        "contributors_enabled": False,
        "is_translator": False,
        "profile_background_color": "C0DEED",
        "profile_background_image_url": "http://images.example.org/themes/theme1/bg.png",
        "profile_background_image_url_https": "https://images.example.org/themes/theme1/bg.png",
        "profile_background_tile": False,
        "profile_link_color": "1DA1F2",
        "profile_sidebar_border_color": "C0DEED",
        "profile_sidebar_fill_color": "DDEEF6",
        "profile_text_color": "333333",
        "profile_use_background_image": True,
        "profile_image_url": f"http://{images}/portrait_normal.jpg",
        "profile_image_url_https": f"https://{images}/portrait_normal.jpg",
        "profile_banner_url": f"https://images.example.org/profile_banners/{number}/1539202764",
        "default_profile": True,
        "default_profile_image": False,
        **dict.fromkeys(["following", "follow_request_sent", "notifications"]),
        "withheld_in_countries": [],
    }


def _entities(text: str) -> dict:
    author = {"id": FIRST_USER, "id_str": str(FIRST_USER)}
    target = {
        "expanded_url": "https://example.org/articles/2018/10/the-title-of-a-page",
        "display_url": "example.org/articles/2018/…",
    }
    return {
        "hashtags": [{"text": m[1], "indices": m.span()} for m in re.finditer(r"#(\w+)", text)],
        "urls": [
            {"url": m[0], **target, "indices": m.span()} for m in re.finditer(r"https?://\S+", text)
        ],
        "user_mentions": [
            {"screen_name": m[1], "name": m[1], **author, "indices": m.span()}
            for m in re.finditer(r"@(\w+)", text)
        ],
        "symbols": [],
    }
