-- As SHOW CREATE TABLE prints one, and a view.
USE d; SET a=b; ADD JAR /j.jar;
CREATE EXTERNAL TABLE IF NOT EXISTS `d`.`t`(`id` int COMMENT 'it\'s', price decimal(9,2), `at` timestamp,
  `user` struct<name:varchar(9),tags:array<string>>, `by` map<string,bigint>, v uniontype<int,string>, text char(3))
COMMENT "c" PARTITIONED BY (dt string) CLUSTERED BY (id) SORTED BY (id ASC) INTO 4 BUCKETS
ROW FORMAT SERDE 'org.openx.data.jsonserde.JsonSerDe' WITH SERDEPROPERTIES ('mapping.at'='At')
STORED AS INPUTFORMAT 'org.apache.hadoop.mapred.TextInputFormat'
OUTPUTFORMAT 'org.apache.hadoop.hive.ql.io.HiveIgnoreKeyTextOutputFormat'
LOCATION 's3://b/t' TBLPROPERTIES ('a'='\u00e9');
ALTER TABLE t ADD PARTITION (dt='1') LOCATION 's3://b/t/1';
CREATE VIEW w AS SELECT CAST(id AS bigint) AS id, get_json_object(text, '$.a') AS a FROM t;
