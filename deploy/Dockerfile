# From the top of a checkout: docker build -f deploy/Dockerfile -t forenoon .

FROM python:3.11-slim AS build
ARG EXTRAS=notify,postgres,semantic
COPY . /source
RUN python -m venv /opt/forenoon && /opt/forenoon/bin/pip install --no-cache-dir "/source[$EXTRAS]"

FROM python:3.11-slim
COPY --from=build /opt/forenoon /opt/forenoon
RUN useradd --uid 1000 --home-dir /data forenoon && install -d -o forenoon -m 700 /data
ENV PATH=/opt/forenoon/bin:$PATH FORENOON_DATA_DIR=/data FORENOON_BRIDGE_HOST=host.docker.internal
USER forenoon
VOLUME /data
EXPOSE 8000
HEALTHCHECK --start-period=60s \
    CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]
ENTRYPOINT ["forenoon"]
CMD ["serve", "--bind", "0.0.0.0:8000"]
