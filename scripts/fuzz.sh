# shellcheck shell=bash
# The fuzz command of ./dev.

fuzz_folder=${HIVESMITH_FUZZ_FOLDER:-$PWD/target/fuzz}

# fuzz [TARGET...]
fuzz() {
  local target targets=("$@")
  need_rust
  need_command c++ g++
  need cargo-fuzz
  cp Cargo.lock fuzz/ # So that the libraries have the versions that are shipped.
  [ $# -gt 0 ] || read -ra targets <<<"$(cargo fuzz list | tr '\n' ' ')"
  say "Making seeds in $fuzz_folder"
  cargo build --locked --package hivesmith-cli
  make_seeds "${CARGO_TARGET_DIR:-target}/debug/hivesmith"
  for target in "${targets[@]}"; do
    say "Fuzzing $target for ${HIVESMITH_FUZZ_SECONDS:=600} s"
    # The parsers have no unsafe code, so a sanitizer, which needs a nightly compiler, would find nothing more.
    cargo fuzz run --sanitizer none --codegen-units 16 --target-dir "$fuzz_folder/build" "$target" \
      "$fuzz_folder/corpus/$target" -- -max_total_time="$HIVESMITH_FUZZ_SECONDS" -max_len=4096 -timeout=30 \
      -rss_limit_mb=1024 -dict=fuzz/words.dict -artifact_prefix="$fuzz_folder/$target-" -print_final_stats=1
  done
}

# make_seeds HIVESMITH: the tests' fixtures, and what the command makes of them. The corpus of earlier runs stays.
make_seeds() {
  local corpus=$fuzz_folder/corpus file name options avro=crates/engine/tests/avro/cases
  mkdir -p "$corpus"/{json,avro,ddl,profile,project,jdbc_url,hs2_reply}
  for file in crates/proof/tests/fixtures/json/*.json fuzz/seeds/orders.jsonl; do
    name=$(basename "$file")
    cp "$file" "$corpus/json/"
    "$1" profile "$file" >"$corpus/profile/$name"
    "$1" convert "$file" --to avro --output "$corpus/avro/$name.avro"
    for options in --engine=hive4 --engine=hive2 --engine=spark --engine=athena --format=orc --format=avro; do
      "$1" ddl "$file" --location /data/t "$options" >"$corpus/ddl/$name$options" || [ $? = 3 ]
    done
  done 2>"$fuzz_folder/seeds.log"
  for file in "$avro"/*.avsc; do
    name=$(basename "$file")
    cp "$file" "$corpus/avro/"
    { cat "$file" && printf '\x1f\2\2\2a\0\0'; } >"$corpus/avro/$name.record"
    [[ $file != *.v1.avsc ]] || { cat "$file" && printf '\x1e' && cat "${file/.v1./.v2.}"; } >"$corpus/avro/$name.pair"
  done
  cp fuzz/seeds/*.avsc "$corpus/avro/"
  cp fuzz/seeds/*.sql "$corpus/ddl/"
  cp crates/engine/tests/json/project-1.json fuzz/seeds/project-*.json "$corpus/project/"
  cp fuzz/seeds/replies-*.bin "$corpus/hs2_reply/"
  grep -oh 'jdbc:hive2:[^"\\]*' crates/hs2/src/tests/urls.rs | split -l 1 - "$corpus/jdbc_url/"
}
