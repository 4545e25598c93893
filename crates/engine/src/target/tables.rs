//! What each engine does with partitions, columnar tables and `ALTER TABLE`.

#[derive(Debug)]
pub struct TableRules {
    /// `MSCK REPAIR` finds a folder such as `Day=1`. Otherwise it passes over it silently.
    pub repairs_any_case: bool,
    /// `MSCK REPAIR` takes any value, and passes over other folders. Otherwise both make it fail by default.
    pub repair_is_lenient: bool,
    /// A table reads the folders inside its own with no setting.
    pub reads_subfolders: bool,
    /// A partition's location is taken for a pattern, so a folder such as `a[1]` is not found.
    pub locations_are_patterns: bool,
    /// The folder `key=__HIVE_DEFAULT_PARTITION__` reads as NULL, and not as that text.
    pub default_partition_is_null: bool,
    /// Parquet and ORC tables are written `USING` the engine's own code, which takes any name.
    pub has_own_columnar: bool,
    /// `CREATE EXTERNAL TABLE` has a form with `LIKE`.
    pub has_like: bool,
    /// `LIKE` leaves an Avro table's schema property behind.
    pub like_forgets_avro_schema: bool,
    /// Queries are in Trino's dialect, with double quotes round names.
    pub queries_as_trino: bool,
    /// `INSERT` into partitions needs leave, and makes only so many.
    pub limits_dynamic_partitions: bool,
    /// `ALTER` needs `CASCADE` to reach the partitions. Otherwise the word is refused.
    pub cascades: bool,
    pub alters_scalars: bool,
    pub alters_nested: bool,
    /// A number in a Parquet file reads as a decimal or a string.
    pub parquet_converts: bool,
    /// A table with `LOCATION` is external whatever it says, and one without cannot be made so.
    pub location_means_external: bool,
}

pub const HIVE2: TableRules = TableRules {
    repairs_any_case: false,
    repair_is_lenient: false,
    reads_subfolders: false,
    locations_are_patterns: true,
    default_partition_is_null: false,
    has_own_columnar: false,
    has_like: true,
    like_forgets_avro_schema: false,
    queries_as_trino: false,
    limits_dynamic_partitions: true,
    cascades: true,
    alters_scalars: true,
    alters_nested: false,
    parquet_converts: false,
    location_means_external: false,
};

pub const HIVE3: TableRules = TableRules { alters_nested: true, parquet_converts: true, ..HIVE2 };

pub const HIVE4: TableRules = TableRules { repairs_any_case: true, like_forgets_avro_schema: true, ..HIVE3 };

pub const SPARK: TableRules = TableRules {
    repairs_any_case: true,
    repair_is_lenient: true,
    locations_are_patterns: false,
    default_partition_is_null: true,
    has_own_columnar: true,
    has_like: false,
    limits_dynamic_partitions: false,
    cascades: false,
    alters_scalars: false,
    alters_nested: false,
    parquet_converts: false,
    location_means_external: true,
    ..HIVE4
};

/// From Athena's manual. Every table there is external.
pub const ATHENA: TableRules = TableRules {
    repairs_any_case: false,
    reads_subfolders: true,
    default_partition_is_null: false,
    has_own_columnar: false,
    queries_as_trino: true,
    ..SPARK
};
