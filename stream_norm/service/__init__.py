"""The Kafka service: the Faust worker, and the clients that the command line uses."""
