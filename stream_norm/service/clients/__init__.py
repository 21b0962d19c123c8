"""What the command line does with Kafka."""
