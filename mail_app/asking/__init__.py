"""Put a batch of mails to a language model and read its answer. Nothing here sends anything."""
