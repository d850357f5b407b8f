# shellcheck shell=bash disable=SC2034
# Every package that a script installs. To add one, add its name here.

# Debian: to build, and then what each script needs beyond that.
build_packages=(
    cmake g++ gcc make pkg-config
    libbz2-dev libcurl4-openssl-dev libdeflate-dev libdragonbox-dev libfast-float-dev
    libjansson-dev liblzma-dev libmd-dev libsnappy-dev libzstd-dev zlib1g-dev
)
demo_packages=(jq)
test_packages=(
    ca-certificates groff-base zsh
    avro-bin curl jq kcat libavro-dev libcmocka-dev openssl
    libprotobuf-dev protobuf-compiler python3-protobuf
    python3-avro python3-pytest python3-snappy python3-zstandard
)
peer_packages=(default-jdk-headless postgresql)
fuzz_packages=(clang libclang-rt-dev llvm)
lint_packages=(clang-format clang-tidy git shellcheck)
# With avro-c, so that the bridge is packaged too.
packaging_packages=(dpkg-dev file libavro-dev)
arm64_packages=(g++-aarch64-linux-gnu pkgconf:arm64 qemu-user)
bench_packages=(avro-bin jq libavro-dev libprotobuf-dev protobuf-compiler python3 time)

# conda-forge: what Debian lacks or has too old. Each list gets a prefix, and a change a new one.
# pyspark is here for the Avro 1.12 jars that it ships, and protobuf for a protoc with editions.
# The second line is Confluent's client, and what its registry module imports without declaring.
conda_peer_packages=(
    python=3.12 cramjam fastavro orjson polars protobuf pyspark=4.1 zstandard
    python-confluent-kafka attrs authlib cachetools certifi httpx
)
# Pinned, so that a release with new rules fails no unrelated change.
conda_lint_packages=(mypy=2.3 ruff=0.16)
