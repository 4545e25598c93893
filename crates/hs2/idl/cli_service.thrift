// The part of HiveServer2's TCLIService that this client speaks. Only method names, field ids and
// types reach the wire, so the other names are ours. After a change, run scripts/thrift.sh.
//
// Three departures keep an odd reply from becoming a panic or a refused message:
// - A union is a struct of optional fields, as generated union code panics on an unknown member.
// - An enum is an i32, so that a value from a newer server is only an unknown number.
// - Text from the server is binary, as one invalid byte in a string fails the whole reply.

struct Status {
  1: required i32 code
  2: optional list<binary> trace
  3: optional binary sql_state
  4: optional i32 error_code
  5: optional binary message
}

struct HandleId {
  1: required binary guid
  2: required binary secret
}

struct SessionHandle {
  1: required HandleId id
}

struct OperationHandle {
  1: required HandleId id
  2: required i32 kind
  3: required bool has_result_set
}

struct StatusReply {
  1: required Status status
}

struct OpenSessionRequest {
  1: required i32 protocol_version
  2: optional string user
  4: optional map<string, string> configuration
}

struct OpenSessionReply {
  1: required Status status
  2: required i32 protocol_version
  3: optional SessionHandle session
}

struct SessionRequest {
  1: required SessionHandle session
}

struct OperationRequest {
  1: required OperationHandle operation
}

struct ExecuteRequest {
  1: required SessionHandle session
  2: required string statement
  3: optional map<string, string> overlay
  4: optional bool run_async
  5: optional i64 timeout_seconds
}

struct ExecuteReply {
  1: required Status status
  2: optional OperationHandle operation
}

struct OperationStatusRequest {
  1: required OperationHandle operation
  2: optional bool with_progress
}

struct ProgressReport {
  3: optional double fraction
}

struct OperationStatusReply {
  1: required Status status
  2: optional i32 state
  3: optional binary sql_state
  4: optional i32 error_code
  5: optional binary message
  9: optional bool has_result_set
  10: optional ProgressReport progress
  11: optional i64 modified_rows
}

struct Qualifier {
  1: optional i32 number
}

struct Qualifiers {
  1: required map<string, Qualifier> by_name
}

struct PrimitiveEntry {
  1: required i32 type_id
  2: optional Qualifiers qualifiers
}

struct TypeEntry {
  1: optional PrimitiveEntry primitive
}

struct TypeDescription {
  1: required list<TypeEntry> entries
}

struct ColumnDescription {
  1: required binary name
  2: required TypeDescription description
  4: optional binary comment
}

struct TableSchema {
  1: required list<ColumnDescription> columns
}

struct MetadataReply {
  1: required Status status
  2: optional TableSchema schema
}

struct BoolColumn { 1: required list<bool> values, 2: required binary nulls }
struct I8Column { 1: required list<i8> values, 2: required binary nulls }
struct I16Column { 1: required list<i16> values, 2: required binary nulls }
struct I32Column { 1: required list<i32> values, 2: required binary nulls }
struct I64Column { 1: required list<i64> values, 2: required binary nulls }
struct DoubleColumn { 1: required list<double> values, 2: required binary nulls }
struct BytesColumn { 1: required list<binary> values, 2: required binary nulls }

struct AnyColumn {
  1: optional BoolColumn bools
  2: optional I8Column i8s
  3: optional I16Column i16s
  4: optional I32Column i32s
  5: optional I64Column i64s
  6: optional DoubleColumn doubles
  7: optional BytesColumn strings
  8: optional BytesColumn binaries
}

struct RowSet {
  3: optional list<AnyColumn> columns
  4: optional binary serialized_columns
}

struct FetchRequest {
  1: required OperationHandle operation
  2: required i32 orientation
  3: required i64 max_rows
  4: optional i16 source
}

struct FetchReply {
  1: required Status status
  2: optional bool has_more_rows
  3: optional RowSet rows
}

struct LogReply {
  1: required Status status
  2: optional binary log
}

struct InfoRequest {
  1: required SessionHandle session
  2: required i32 kind
}

struct InfoValue {
  1: optional binary text
}

struct InfoReply {
  1: required Status status
  2: optional InfoValue value
}

// GetSchemas stops at the schema; GetFunctions has the function as its name.
struct ListRequest {
  1: required SessionHandle session
  2: optional string catalog
  3: optional string schema
  4: optional string name
}

struct TablesRequest {
  1: required SessionHandle session
  2: optional string catalog
  3: optional string schema
  4: optional string table
  5: optional list<string> table_types
}

struct ColumnsRequest {
  1: required SessionHandle session
  2: optional string catalog
  3: optional string schema
  4: optional string table
  5: optional string column
}

service CliService {
  OpenSessionReply OpenSession(1: OpenSessionRequest request)
  StatusReply CloseSession(1: SessionRequest request)
  ExecuteReply ExecuteStatement(1: ExecuteRequest request)
  OperationStatusReply GetOperationStatus(1: OperationStatusRequest request)
  StatusReply CancelOperation(1: OperationRequest request)
  StatusReply CloseOperation(1: OperationRequest request)
  MetadataReply GetResultSetMetadata(1: OperationRequest request)
  FetchReply FetchResults(1: FetchRequest request)
  InfoReply GetInfo(1: InfoRequest request)
  ExecuteReply GetCatalogs(1: SessionRequest request)
  ExecuteReply GetSchemas(1: ListRequest request)
  ExecuteReply GetTableTypes(1: SessionRequest request)
  ExecuteReply GetTables(1: TablesRequest request)
  ExecuteReply GetColumns(1: ColumnsRequest request)
  ExecuteReply GetFunctions(1: ListRequest request)
  // Only Impala has this one.
  LogReply GetLog(1: OperationRequest request)
}
