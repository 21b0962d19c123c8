import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stream_norm import Masks, Normalizer, apply_edits

MASKER = Normalizer(None, masks=Masks(phone="<phone>"))
SHAPES = [
    *["+1-2##-555-01##", "(2##) 555-01##", "2##.555.01##", "1-800-555-01##", "2##55501#1"],
    *["+44 (0)20 7946 0###", "07700 900###", "+33 6 ## ## ## ##", "06.##.##.##.##", "6## ### ##1"],
    *["0176/########", "030 / ### ## ##", "0049 30 ######", "(11) 9 555#-####", "11 9555#-####"],
    *["+5511955501###", "(+351) 9## ### ###", "+91 98765 #####", "٠٥٠١٢٣٤٥٦٧"],
]


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(
    st.sampled_from(SHAPES),
    st.randoms(),
    st.sampled_from(["", "call ", "tel:", "Tel.", "📞", "so\\n", "<b>"]),
    st.sampled_from(["", ".", " now", ", ok", "!", "\n5 rooms"]),
)
def test_number_is_masked_whole(shape, chance, before, after):
    number = "".join(str(chance.randrange(10)) if one == "#" else one for one in shape)
    result = MASKER.normalize(before + number + after)
    assert result.text.endswith(f"<phone>{after}")
    assert not any(map(str.isdigit, result.text.removesuffix(after)))
    assert result.edits[-1].original is None
    assert apply_edits(before + number + after, result.edits) == result.text


@pytest.mark.parametrize(
    "post",
    [
        *["on 2024-01-31 10:30", "01.02.2024 10 am", "01/02/2024 - 03/02/2024", "2019-2020-2021"],
        *["1,000,000,000", "700 000 000 €", "$1234567890", "3.1415926535", "0.123456789012"],
        *["500-1000", "+100", "1 2 3 4 5 6 7 8 9 10", "12 23 34 45 56", "id 1500000000000000001"],
        *["192.168.100.200", "#1234567890", "AB1234567890", "08:00-12:00 13:00-17:00"],
    ],
)
def test_other_numbers_stay(post):
    assert MASKER.normalize(post).text == post


def test_numbers_side_by_side_are_both_masked():
    assert MASKER.normalize("+44 7700 900123 07700 900124").text == "<phone> <phone>"
    assert MASKER.normalize("202-555-0100/202-555-0101").text == "<phone>/<phone>"


def test_number_in_a_link_or_an_address_is_part_of_it():
    post = "wa.me/5511955501234 2025550100@example.com"
    assert MASKER.normalize(post).text == "<url> <email>"


def test_numbers_stay_by_default():
    assert Normalizer(None).normalize("+1 202 555 0100").edits == []
