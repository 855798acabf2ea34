"""One small reader per format, each giving the common shape. None touches the database."""
