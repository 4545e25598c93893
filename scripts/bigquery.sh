# shellcheck shell=bash disable=SC2154 # tools.sh sets cache, and servers.sh keeps the list of servers.
# The local-bigquery emulator, for the tests of the page's live BigQuery panel.

# Exports HIVESMITH_BIGQUERY=http://127.0.0.1:PORT. stop_servers ends it, and so does the end of this shell.
start_bigquery() {
  local home port grpc_port
  home=$(bigquery_home)
  install_once "$home" install_bigquery
  need_command python3 python3

  say "Starting the BigQuery emulator"
  server_state=$(mktemp -d "${TMPDIR:-/tmp}/hivesmith-servers.XXXXXX")
  trap stop_servers EXIT
  read -r port grpc_port <<<"$(free_ports 2)"
  # Its defaults are every interface, and /data.
  HOME=$home "$home/python/bin/local-bigquery" --host 127.0.0.1 --port "$port" --grpc-port "$grpc_port" \
    --project test-project --data-dir "$server_state/data" >"$server_state/bigquery.log" 2>&1 </dev/null &
  server_pids+=($!)
  watch_over_servers
  await_server bigquery "$port" "${server_pids[0]}"
  export HIVESMITH_BIGQUERY=http://127.0.0.1:$port
}

bigquery_home() {
  echo "$cache/local-bigquery-$(version_of local-bigquery)-duckdb-$(version_of duckdb)"
}

install_bigquery() {
  local duckdb extension
  duckdb=$(version_of duckdb)
  if have micromamba; then
    attempt "Python 3.13" micromamba create --yes --quiet --prefix "$1/python" --channel conda-forge python=3.13 pip
  else
    need_command python3.13 python3.13
    attempt "Python 3.13" python3.13 -m venv "$1/python"
  fi
  attempt local-bigquery "$1/python/bin/pip" install --quiet --disable-pip-version-check \
    "local-bigquery==$(version_of local-bigquery)" "duckdb==$duckdb" duckdb-extension-{spatial,ducklake,icu}=="$duckdb"
  # Unless DuckDB finds its extensions under HOME, it downloads them when the emulator starts.
  for extension in "$1"/python/lib/python3.13/site-packages/duckdb_extension_*/extensions/*/*.duckdb_extension; do
    attempt "DuckDB's extensions" env HOME="$1" "$1/python/bin/python" -c \
      'import duckdb, sys; duckdb.install_extension(sys.argv[1])' "$extension"
  done
}
