# From the repository's root: docker compose --file docker/compose.yaml up --build --scale worker=3
name: stream-norm

x-hardened: &hardened
  init: true
  restart: unless-stopped
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  depends_on:
    kafka:
      condition: service_healthy

services:
  # One broker without TLS, for trying things out. The host reaches it on 127.0.0.1:9092.
  kafka:
    image: apache/kafka:${KAFKA_VERSION:-4.1.0}
    restart: unless-stopped
    ports: ["127.0.0.1:9092:9092"]
    volumes: ["kafka:/var/lib/kafka/data"]
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_LISTENERS: INTERNAL://:19092,HOST://:9092,CONTROLLER://localhost:9093
      KAFKA_ADVERTISED_LISTENERS: INTERNAL://kafka:19092,HOST://127.0.0.1:9092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: INTERNAL:PLAINTEXT,HOST:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_INTER_BROKER_LISTENER_NAME: INTERNAL
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
    healthcheck:
      test: [CMD, /opt/kafka/bin/kafka-topics.sh, --bootstrap-server, "localhost:19092", --list]
      interval: 15s
      timeout: 15s
      start_period: 60s

  worker:
    <<: *hardened
    build: { context: .., dockerfile: docker/Dockerfile, target: worker }
    deploy:
      replicas: 2
    # Each worker gets a free port on the host's loopback; `docker compose ps` shows it.
    ports: ["127.0.0.1::6066"]
    environment:
      STREAM_NORM_BROKER: kafka:19092
      STREAM_NORM_WEB_HOST: 0.0.0.0

  # It takes in all of Bluesky, so it starts only with `--profile live`, or by its name.
  ingest:
    <<: *hardened
    build: { context: .., dockerfile: docker/Dockerfile, target: worker }
    profiles: [live]
    command: [stream-norm, ingest, bluesky]
    # The image's check is for a worker's web server.
    healthcheck: { disable: true }
    environment:
      STREAM_NORM_BROKER: kafka:19092

  refresher:
    <<: *hardened
    build: { context: .., dockerfile: docker/Dockerfile, target: refresher }
    volumes: ["refresher:/var/lib/stream-norm"]
    environment:
      STREAM_NORM_BROKER: kafka:19092

volumes:
  kafka:
  refresher:
