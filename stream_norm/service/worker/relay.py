"""Writes a step's outputs, and a dead letter for whatever gave none or was refused."""

from stream_norm.kafka_settings import KafkaSettings
from stream_norm.pipeline.pipeline import describe_bad_items
from stream_norm.service.errors import BrokerError
from stream_norm.service.kafka.messages import ERROR, SOURCE_ITEM, Message, shortened
from stream_norm.service.kafka.sender import Sender
from stream_norm.service.monitoring.counts import Counts
from stream_norm.service.worker.steps import Step


async def write_step(step: Step, sender: Sender, settings: KafkaSettings) -> Counts:
    """Return once the broker holds it all."""
    refused = await sender.send(settings.output_topic, step.outputs)
    letters = _dead_letters(step, refused)
    if letters:
        await _send_dead_letters(letters, sender, settings.dead_letter_topic)
    tombstones = [message[3] for message in step.outputs].count(None)
    tombstones -= sum(message[3] is None for message, _ in refused)
    posts = len(step.outputs) - len(refused) - tombstones
    cause = dict(letters[-1][4])[ERROR] if letters else None
    return Counts(posts, tombstones, step.skips, len(letters), (cause or b"").decode())


def _dead_letters(step: Step, refused: list[tuple[Message, str]]) -> list[Message]:
    letters = list(step.letters)
    pages = {id(part.record): part for part in step.pages}
    for (record, *_, headers), why in refused:
        cause = f"the output was refused: {why}"
        if part := pages.get(id(record)):
            part.problems[part.items_by_output[int(dict(headers)[SOURCE_ITEM] or 0)]] = cause
        else:
            letters.append(step.source.dead_letter(record, cause))
    for part in step.pages:
        if part.problems:
            cause = describe_bad_items(part.problems, part.total)
            letters.append(
                step.source.page_letter(
                    part.record, cause, part.start.item, sorted(part.problems), part.total
                )
            )
    return sorted(letters, key=lambda letter: letter[0].offset)


async def _send_dead_letters(letters: list[Message], sender: Sender, topic: str) -> None:
    refused = await sender.send(topic, letters)
    refused = await sender.send(topic, [shortened(letter) for letter, _ in refused])
    if refused:
        raise BrokerError(
            f"{topic} refuses even a shortened dead letter ({refused[0][1]}); "
            "it must take messages of 10,000 bytes, and must not be compacted"
        )
