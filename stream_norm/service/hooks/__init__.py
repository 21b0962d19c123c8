"""Every use of the private parts of Faust and aiokafka. Their versions are pinned for this."""
