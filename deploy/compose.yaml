# From the top of a checkout: docker compose -f deploy/compose.yaml up -d --build
# The link that makes the first account is in: docker compose -f deploy/compose.yaml logs

name: forenoon

services:
  forenoon:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    ports:
      - "8000:8000"  # Behind a proxy on this machine: "127.0.0.1:8000:8000"
    environment:  # Passed on if set, in the shell or in deploy/.env; see docs/settings.md.
      - FORENOON_URL
      - FORENOON_ALLOWED_HOSTS
      - FORENOON_TRUSTED_PROXIES
      - FORENOON_USER_HEADER
      - DATABASE_URL
      - FORENOON_BACKUP_DIR
      - FORENOON_BACKUPS_KEPT
      - FORENOON_MODEL_API
      - FORENOON_MODEL_NAME
      - FORENOON_MODEL_URL
      - FORENOON_MODEL_KEY
      - FORENOON_MODEL_CONTEXT
      - FORENOON_MODEL_TIMEOUT
      - FORENOON_EMBEDDING_MODEL
      - FORENOON_DEBUG
    volumes:
      - data:/data
    tmpfs:
      - /tmp
    read_only: true
    cap_drop: [ALL]
    init: true
    restart: unless-stopped

volumes:
  data:
