import os
import re
from pathlib import Path

import pytest

from stream_norm.errors import SettingsError
from stream_norm.kafka_settings import KafkaSettings
from stream_norm.settings import Settings, load_settings

ROOT = Path(__file__).parent.parent


@pytest.fixture(autouse=True)
def config(tmp_path, monkeypatch):
    for variable in list(os.environ):
        if variable.startswith("STREAM_NORM_"):
            monkeypatch.delenv(variable)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "conf").mkdir()
    return tmp_path / "conf/stream_norm.toml"


def test_defaults_are_safe_without_a_file():
    settings = load_settings()
    assert settings.guards
    assert settings.pass_through == ()
    assert settings.default_lang is None
    assert settings.input_topic == "tweets.raw"


def test_environment_overrides_the_file_and_options_override_both(config, monkeypatch):
    config.write_text('group = "file"\ndefault_lang = "de"\nmax_characters = 5\n')
    monkeypatch.setenv("STREAM_NORM_DEFAULT_LANG", "pt-BR")
    monkeypatch.setenv("STREAM_NORM_MAX_CHARACTERS", "6")
    settings = load_settings(max_characters=7)
    assert (settings.group, settings.default_lang, settings.max_characters) == ("file", "pt", 7)


def test_named_file_may_be_saved_by_notepad(tmp_path, monkeypatch):
    (tmp_path / "other.toml").write_bytes(b"\xef\xbb\xbfguards = false\r\n")
    monkeypatch.setenv("STREAM_NORM_CONFIG", "other.toml")
    assert not load_settings().guards


def test_named_file_must_exist(monkeypatch):
    monkeypatch.setenv("STREAM_NORM_CONFIG", "missing.toml")
    with pytest.raises(SettingsError, match=r"missing\.toml"):
        load_settings()


@pytest.mark.parametrize("value", ["user.id, geo", '["user.id", "geo"]'])
def test_list_in_the_environment(monkeypatch, value):
    monkeypatch.setenv("STREAM_NORM_PASS_THROUGH", value)
    assert load_settings().pass_through == ("user.id", "geo")


def test_empty_variable_unsets_what_the_file_sets(config, monkeypatch):
    config.write_text('default_lang = "de"\nlexicon_dir = "packs"\n')
    for name in ("DEFAULT_LANG", "LEXICON_DIR", "LEXICON_TOPIC"):
        monkeypatch.setenv(f"STREAM_NORM_{name}", "")
    settings = load_settings()
    assert (settings.default_lang, settings.lexicon_dir) == (None, None)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("BROKR", "localhost:9092"),
        ("BROKER", "localhost"),
        ("GUARDS", "perhaps"),
        ("MIN_CONFIDENCE", "90"),
        ("MIN_CONFIDENCE", "nan"),
        ("DEFAULT_LANG", "english"),
        ("MASK_PRESET", "other"),
        ("MASK_USER", ""),
        ("TEXT_FIELD", "a..b"),
        ("MAX_CHARACTERS", "0"),
    ],
)
def test_bad_variable_is_refused_by_name(monkeypatch, name, value):
    monkeypatch.setenv(f"STREAM_NORM_{name}", value)
    with pytest.raises(SettingsError, match=f"STREAM_NORM_{name}"):
        load_settings()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("gaurds = false", "unknown setting gaurds .* did you mean guards"),
        ('max_characters = "many"', "max_characters in .* cannot be 'many'"),
        ("guards = ", "not valid TOML"),
        ('output_topic = "tweets.raw"', "output_topic and input_topic"),
    ],
)
def test_bad_file_is_refused_with_the_cause(config, content, message):
    config.write_text(content)
    with pytest.raises(SettingsError, match=message):
        load_settings()


def test_kubernetes_service_variables_are_not_settings(monkeypatch):
    expected = load_settings()
    monkeypatch.setenv("STREAM_NORM_SERVICE_HOST", "127.0.0.1")
    monkeypatch.setenv("STREAM_NORM_PORT", "tcp://127.0.0.1:80")
    monkeypatch.setenv("STREAM_NORM_PORT_80_TCP_PROTO", "tcp")
    assert load_settings() == expected


def test_shipped_file_shows_the_true_defaults(config):
    expected = load_settings()
    shown = re.findall(r"(?m)^# (\w+ = .*)$", (ROOT / "conf/stream_norm.toml").read_text())
    assert shown
    config.write_text("\n".join(shown))
    assert load_settings() == expected


def test_every_setting_is_documented():
    page = (ROOT / "docs/configuration.md").read_text()
    own = Settings.model_fields.keys() - KafkaSettings.model_fields.keys()
    assert [name for name in own if f"`{name}`" not in page] == []
