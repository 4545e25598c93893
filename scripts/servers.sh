# shellcheck shell=bash disable=SC2154 # tools.sh sets cache and java_home.
# Real Hive and Spark servers for the tests. Each is one process on loopback, with a metastore in
# memory and jobs that run inside it.

server_pids=()

# start_servers NAME...: exports HIVESMITH_<NAME>=127.0.0.1:PORT for each, and HIVESMITH_BEELINE.
# The servers end with this shell, however it ends.
start_servers() {
  local name index port ports
  need_command python3 python3
  for name in "$@" spark; do install_server "$name"; done # Spark also supplies beeline.

  say "Starting $*"
  server_state=$(mktemp -d "${TMPDIR:-/tmp}/hivesmith-servers.XXXXXX")
  trap stop_servers EXIT
  read -ra ports <<<"$(free_ports $#)"
  for ((index = 1; index <= $#; index++)); do
    launch_server "${!index}" "${ports[index - 1]}"
  done
  watch_over_servers
  for ((index = 1; index <= $#; index++)); do
    name=${!index} port=${ports[index - 1]}
    await_server "$name" "$port" "${server_pids[index - 1]}"
    export "HIVESMITH_$(tr '[:lower:]' '[:upper:]' <<<"$name")=127.0.0.1:$port"
  done

  need_java 17
  BEELINE_JAVA=$java_home/bin/java BEELINE_JARS=$(server_home spark)/pyspark/jars
  export BEELINE_JAVA BEELINE_JARS HIVESMITH_BEELINE=$PWD/scripts/servers/beeline
}

# Their state is thrown away, so there is nothing for a gentler signal to save.
stop_servers() {
  trap - EXIT
  if [ ${#server_pids[@]} -gt 0 ]; then
    { kill -KILL "${server_pids[@]}" || true; wait "${server_pids[@]}" || true; } 2>/dev/null
  fi
  server_pids=()
  mkdir -p target/server-logs
  cp "$server_state"/*.log target/server-logs/ 2>/dev/null || true
  rm -rf "$server_state"
}

# No trap runs when this shell is killed outright, so a second process waits for that.
watch_over_servers() {
  (
    while kill -0 $$ 2>/dev/null; do sleep 1; done
    stop_servers
  ) >/dev/null 2>&1 &
  server_pids+=($!)
}

# A change to the recipe gives a new folder, and so a new installation.
server_home() {
  local recipe=
  [ "$1" = spark ] || recipe=-$(cat scripts/servers/{pom.xml,*.java} | cksum | cut -d' ' -f1)
  echo "$cache/$1-$(version_of "$1")$recipe"
}

install_server() {
  if [ "$1" = spark ]; then
    need_java 17
    install_once "$(server_home spark)" install_spark
  else
    install_once "$(server_home "$1")" install_hive "$1"
  fi
}

# The pyspark package is the Spark project's own distribution, with every jar.
install_spark() {
  make_venv "$1/venv" --no-deps --target "$1" "pyspark==$(version_of spark)"
}

install_hive() {
  need_command mvn maven maven 3.9
  need_java 17
  attempt "$2" env JAVA_HOME="$java_home" mvn --quiet --batch-mode --file "$PWD/scripts/servers/pom.xml" \
    --activate-profiles "$2" -Dhive.version="$(version_of "$2")" \
    dependency:copy-dependencies -DincludeScope=runtime -DoutputDirectory="$1"
  # Each of these holds a second copy of classes that another jar must supply.
  rm -f "$1"/{slf4j-log4j12-*,slf4j-reload4j-*,log4j-1.2.17,hadoop-client-api-*,*-tests}.jar
  need_java 8
  attempt "$2" "$java_home/bin/javac" -proc:none -classpath "$1/*" -d "$1" scripts/servers/LocalHiveServer.java
}

# What scripts/servers/private-hive needs beside Hive 4. Tests start several at once, so this comes first.
install_private_hive() {
  install_server hive4
  install_once "$(modes_home)" compile_modes
}

modes_home() {
  echo "$(server_home hive4)-modes-$(cat scripts/servers/modes/*.java | cksum | cut -d' ' -f1)"
}

compile_modes() {
  need_java 8
  mkdir -p "$1/classes"
  attempt "the test server's modes" "$java_home/bin/javac" -proc:none -classpath "$(server_home hive4)/*" \
    -d "$1/classes" scripts/servers/modes/*.java
  echo 'Premain-Class: LoopbackJetty' >"$1/manifest"
  "$java_home/bin/jar" cfm "$1/modes.jar" "$1/manifest" -C "$1/classes" .
}

need_kerberos() {
  if have micromamba; then
    need krb5
    PATH=$cache/krb5-$(version_of krb5)/sbin:$PATH
  else
    PATH=$PATH:/usr/sbin
    need_command krb5kdc krb5-kdc
    need_command kadmin.local krb5-admin-server
    need_command kinit krb5-user
  fi
}

free_ports() {
  python3 - "$1" <<'END'
import socket, sys
held = [socket.create_server(("127.0.0.1", 0)) for _ in range(int(sys.argv[1]))]
print(*(listener.getsockname()[1] for listener in held))
END
}

launch_server() {
  exec_server "$1" "$server_state/$1" "$2" >"$server_state/$1.log" 2>&1 </dev/null &
  server_pids+=($!)
}

# exec_server NAME FOLDER PORT [KEY=VALUE...]: the calling shell becomes the server.
exec_server() {
  local name=$1 state=$2 port=$3 home command
  home=$(server_home "$name")
  mkdir -p "$state/conf"
  { sed "s|@STATE@|$state|; s|@PORT@|$port|" scripts/servers/hive.properties && printf '%s\n' "${@:4}"; } |
    as_hadoop_xml >"$state/conf/hive-site.xml"
  cp scripts/servers/log4j2.properties "$state/conf/"
  if [ "$name" = spark ]; then
    need_java 17
    command=(env JAVA_HOME="$java_home" SPARK_HOME="$home/pyspark" SPARK_CONF_DIR="$state/conf"
      SPARK_LOCAL_IP=127.0.0.1 "$home/pyspark/bin/spark-submit" --master 'local[2]'
      --conf spark.ui.enabled=false --conf spark.sql.shuffle.partitions=2 --conf spark.local.dir="$state"
      --conf spark.sql.warehouse.dir="$state/warehouse" --driver-java-options "-Djava.io.tmpdir='$state'"
      --class org.apache.spark.sql.hive.thriftserver.HiveThriftServer2 spark-internal)
  else
    need_java 8
    # hive-exec bundles its own builds of some libraries, and they must come first.
    command=("$java_home/bin/java" -Xmx2g -XX:TieredStopAtLevel=1 -Dfile.encoding=UTF-8 -Djava.io.tmpdir="$state"
      -classpath "$state/conf:$home/hive-exec-$(version_of "$name").jar:$home:$home/*" LocalHiveServer)
  fi
  # Java reads the names of files by the locale.
  cd "$state" && TZ=UTC LC_ALL=C.UTF-8 exec "${command[@]}"
}

# Turns lines of KEY=VALUE into a file of settings.
as_hadoop_xml() {
  local key value
  echo '<configuration>'
  while IFS='=' read -r key value; do
    [[ -z $key || $key == \#* ]] || echo "  <property><name>$key</name><value>$value</value></property>"
  done
  echo '</configuration>'
}

await_server() {
  local deadline=$((SECONDS + 300))
  until (: <>"/dev/tcp/127.0.0.1/$2") 2>/dev/null; do
    if ! kill -0 "$3" 2>/dev/null || ((SECONDS > deadline)); then
      tail -n 30 "$server_state/$1.log" >&2
      fail "$1 did not start. Its whole log is target/server-logs/$1.log"
    fi
    sleep 0.5
  done
}
