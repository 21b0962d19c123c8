# From the repository's root: docker build --file docker/Dockerfile --tag stream-norm .
# The refresher's image is the same with `--target refresher`.
ARG PYTHON_VERSION=3.12

FROM python:${PYTHON_VERSION}-slim-bookworm AS build
RUN apt-get update \
    && apt-get install --yes --no-install-recommends build-essential \
    && rm -rf /var/lib/apt/lists/*
WORKDIR /source
COPY . .
RUN python -m venv /opt/stream-norm \
    && /opt/stream-norm/bin/pip wheel --no-cache-dir --no-deps --wheel-dir /wheels . \
    && /opt/stream-norm/bin/pip install --no-cache-dir /wheels/*.whl
# Installing succeeds even if compiling fails, and the worker would then be slow.
RUN /opt/stream-norm/bin/python -I -c \
    "from stream_norm.compilation import is_compiled; assert is_compiled()"

FROM build AS build-refresher
RUN /opt/stream-norm/bin/pip install --no-cache-dir "$(echo /wheels/*.whl)[builder]"

FROM python:${PYTHON_VERSION}-slim-bookworm AS base
RUN useradd --uid 10001 --create-home --home-dir /var/lib/stream-norm stream-norm
WORKDIR /var/lib/stream-norm
ENV PATH=/opt/stream-norm/bin:$PATH PYTHONUNBUFFERED=1

FROM base AS refresher
# LightGBM links against OpenMP.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends libgomp1 \
    && rm -rf /var/lib/apt/lists/*
COPY --from=build-refresher /opt/stream-norm /opt/stream-norm
USER 10001
CMD ["lexicon-builder", "refresh", "--every", "6h", "--publish", "--state", "refresh"]

FROM base AS worker
COPY --from=build /opt/stream-norm /opt/stream-norm
USER 10001
ENV STREAM_NORM_WEB_PORT=6066 STREAM_NORM_LOG_FORMAT=json
EXPOSE 6066
HEALTHCHECK --interval=15s --timeout=10s --start-period=60s CMD ["python", "-c", \
    "import os, urllib.request; urllib.request.build_opener(urllib.request.ProxyHandler({})).open(f\"http://127.0.0.1:{os.environ['STREAM_NORM_WEB_PORT']}/ready\")"]
CMD ["faust", "-A", "stream_norm", "worker"]
