# From the top of a checkout: docker compose -f deploy/compose.yaml up -d --build
# The link that makes the first account is in: docker compose -f deploy/compose.yaml logs

name: forenoon

services:
  forenoon:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    ports:
      # Behind a proxy on this machine, publish "127.0.0.1:8000:8000" and set
      # FORENOON_TRUSTED_PROXIES=172.29.83.1: in here, the proxy has the gateway's address.
      - "8000:8000"
    extra_hosts:
      - host.docker.internal:host-gateway  # This machine, for a mail bridge or a model.
    environment:  # Passed on if set, in the shell or in deploy/.env; see docs/settings.md.
      - FORENOON_URL
      - FORENOON_ALLOWED_HOSTS
      - FORENOON_TRUSTED_PROXIES
      - FORENOON_USER_HEADER
      - FORENOON_BRIDGE_HOST=${FORENOON_BRIDGE_HOST:-host.docker.internal}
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
      - FORENOON_RERANKING_MODEL
      - FORENOON_MICROSOFT_LOGIN_URL
      - FORENOON_DEBUG
    volumes:
      - data:/data
    tmpfs:
      - /tmp
    read_only: true
    cap_drop: [ALL]
    init: true
    restart: unless-stopped

networks:
  default:  # Fixed, so that the gateway's address is known. Change it if your network uses it.
    ipam:
      config:
        - subnet: 172.29.83.0/24
          gateway: 172.29.83.1

volumes:
  data:
