//! The names that need backticks.

use crate::render::sql;

/// Reserved by some release of Hive from 1.2 on, by Spark, or in Athena's DDL. One list serves all, so that a script
/// outlives an upgrade.
const RESERVED_WORDS: &str = "\
    all alter and anti any application array as authorization between bigint binary boolean both by \
    cache call case cashe cast char check collate collation column commit compactionid conf connector \
    connectors constraint convert create cross cube current current_date current_time current_timestamp \
    current_user cursor database date dayofweek ddl dec decimal delete describe distinct div double drop \
    else end escape except exchange execute exists extended external extract false fetch filter float \
    floor following for force foreign from full function grant group grouping having if import in inner \
    insert int integer intersect interval into is join lateral leading left less like local macro map \
    merge minus more natural none not null numeric of offset older on only or order out outer over \
    overlaps partialscan partition percent pkfk_join preceding precision prepare preserve primary \
    procedure qualify range reads real recursive reduce references regexp revoke right rlike rollback \
    rollup row rows select semi session_user set smallint some sql start sync table tablesample than \
    then time timestamp timestamplocaltz to trailing transform trigger true truncate unbounded union \
    unique uniquejoin unknown update user using utc_timestamp values varchar variant views when where \
    window with within";

pub fn needs_quotes(name: &str) -> bool {
    !name.starts_with(|first: char| first.is_ascii_alphabetic())
        || !name.chars().all(sql::is_word_character)
        || RESERVED_WORDS.split(' ').any(|word| word.eq_ignore_ascii_case(name))
}
