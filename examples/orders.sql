CREATE EXTERNAL TABLE `orders`(
  `order_id` smallint,
  `status` string,
  `channel` string,
  `customer` struct<id:int,is_member:boolean>,
  `total` decimal(8,2))
ROW FORMAT SERDE
  'org.apache.hive.hcatalog.data.JsonSerDe'
LOCATION
  'hdfs:///data/orders'
