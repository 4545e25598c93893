#!/usr/bin/env bash
# Regenerates the HiveServer2 client's messages from its IDL.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/tools.sh

need thrift-compiler
thrift -nowarn --gen rs -out crates/hs2/src/wire crates/hs2/idl/cli_service.thrift
