package adapter

import "dbtls/render/value"

// known holds every adapter that is described here. Each entry says how it departs from base.
var known = describe(map[string]func(*Adapter){
	"athena": athena, "bigquery": bigquery, "databricks": databricks, "duckdb": duckdb,
	"fabric": fabric, "postgres": postgres, "redshift": redshift, "snowflake": snowflake,
	"spark": spark, "sqlserver": sqlserver, "trino": trino,
})

func describe(departures map[string]func(*Adapter)) map[string]*Adapter {
	adapters := map[string]*Adapter{}
	for name, depart := range departures {
		a := base(name)
		a.Known = true
		depart(a)
		adapters[name] = a
	}
	return adapters
}

func base(typeName string) *Adapter {
	return &Adapter{
		Type: typeName, Dialect: typeName, QuoteChar: `"`, Quoting: allParts, Include: allParts,
		relation: relationRules{
			class: "BaseRelation", infoClass: "InformationSchema",
			kinds:   list("table view cte materialized_view ephemeral external pointer_table function"),
			empty:   "(select * from {relation} where false limit 0){alias}",
			limited: "(select * from {relation} limit {limit}){alias}",
		},
		column: columnRules{
			class:      "Column",
			labels:     map[string]string{"STRING": "TEXT"},
			strings:    list("text character+varying character varchar"),
			integers:   list("smallint integer bigint smallserial serial bigserial int2 int4 int8 serial2 serial4 serial8"),
			numerics:   list("numeric decimal"),
			floats:     list("real float4 float double+precision float8 double"),
			stringType: "character varying", stringSize: 256,
			literal: "{value}::{type}",
		},
	}
}

func duckdb(a *Adapter) {
	a.profile = profileRules{
		fields: list(`database schema path config_options extensions settings external_root use_credential_provider
			attach filesystems remote plugins disable_transactions`),
		defaults: named{
			"schema": value.S("main"), "path": value.S(":memory:"), "settings": value.NewDict(),
			"external_root": value.S("."), "disable_transactions": no,
		},
		complete: completeDuckDB,
	}
	a.relation.class, a.relation.fields = "DuckDBRelation", named{"external": value.None}
	c := &a.column
	c.class, c.members = "DuckDBColumn", list("fields flatten is_struct")
	c.extraRepr = ", fields=[]"
	c.integers = list("tinyint smallint integer bigint hugeint utinyint usmallint uinteger ubigint int1 int2 int4 int8 short int signed long")
	c.floats = list("real float float4 float8 double")
	a.members = list(`convert_datetimes_to_strs disable_transactions external_read_location external_root
		external_write_options get_binding_char get_seed_file_path get_temp_relation_path is_ducklake is_motherduck
		location_exists parse_index store_relation valid_incremental_strategies warn_once batch_id_for_model
		use_ducklake_table_workarounds`)
}

func postgres(a *Adapter) {
	a.Aliases = map[string]string{"dbname": "database", "pass": "password"}
	a.profile = profileRules{
		fields: list(`host port user database schema connect_timeout role search_path keepalives_idle sslmode
			sslcert sslkey sslrootcert application_name autocommit retries dbname`),
		defaults: named{
			"connect_timeout": value.Int(10), "keepalives_idle": value.Int(0), "application_name": value.S("dbt"),
			"autocommit": no, "retries": value.Int(1),
		},
	}
	r := &a.relation
	r.class, r.maxName, r.needsAlias = "PostgresRelation", 63, true
	r.renameable, r.replaceable = list("table view"), list("table view")
	r.members = list("relation_max_name_length")
	a.column.class, a.column.unsized = "PostgresColumn", list("text character+varying")
	a.members = list("parse_index verify_database")
	a.flags = map[string]bool{"postgres_skip_autocommit_transaction_statements": true}
}

func redshift(a *Adapter) {
	a.Parents = []string{"postgres"}
	a.Aliases = map[string]string{"dbname": "database", "pass": "password"}
	a.profile = profileRules{
		fields: list(`host user port database method cluster_id iam_profile schema sslmode region autocreate db_groups
			ra3_node connect_timeout role retries retry_all autocommit access_key_id is_serverless serverless_work_group
			serverless_acct_id tcp_keepalive tcp_keepalive_idle tcp_keepalive_interval tcp_keepalive_count query_group dbname`),
		defaults: named{
			"method": value.S("database"), "sslmode": value.S("prefer"), "autocreate": no, "db_groups": value.NewList(),
			"ra3_node": no, "retries": value.Int(1), "retry_all": no, "autocommit": yes, "tcp_keepalive": yes,
		},
	}
	r := &a.relation
	r.class, r.maxName = "RedshiftRelation", 127
	r.renameable, r.replaceable = list("table view"), list("view")
	r.members = list("relation_max_name_length")
	a.members = list(`build_catalog_from_show_tables_and_svv_columns transform_show_tables_for_list_relations
		use_show_apis verify_database`)
	a.flags = map[string]bool{"redshift_skip_autocommit_transaction_statements": false, "redshift_use_show_apis": false}
}

func snowflake(a *Adapter) {
	a.Quoting, a.bareSeedColumns = Policy{}, true
	a.profile = profileRules{
		fields: list(`account user database warehouse role schema authenticator oauth_client_id query_tag
			client_session_keep_alive host port proxy_host proxy_port protocol connect_retries connect_timeout
			retry_on_database_errors retry_all insecure_mode reuse_connections s3_stage_vpce_dns_name
			platform_detection_timeout_seconds`),
		defaults: named{
			"client_session_keep_alive": no, "connect_retries": value.Int(1), "retry_on_database_errors": no,
			"retry_all": no, "insecure_mode": no, "platform_detection_timeout_seconds": value.Float(0),
		},
		complete: completeSnowflake,
	}
	r := &a.relation
	r.class, r.kinds = "SnowflakeRelation", list("table view cte external dynamic_table function")
	r.renameable, r.replaceable = list("table view dynamic_table"), list("table view dynamic_table")
	r.fields = named{"table_format": value.S("DEFAULT")}
	r.members = list("DynamicTable is_dynamic_table is_iceberg_format needs_to_drop as_case_sensitive")
	c := &a.column
	c.class, c.members = "SnowflakeColumn", list("collation is_array is_object is_map")
	c.extraRepr = ", collation=None"
	c.integers, c.numerics = nil, list("int integer bigint smallint tinyint byteint numeric decimal number")
	c.stringSize, c.keptWhole = 16777216, list("array object map vector")
	a.members = list("describe_dynamic_table")
	a.flags = map[string]bool{"snowflake_default_transient_dynamic_tables": false}
}

func bigquery(a *Adapter) {
	a.QuoteChar = "`"
	a.Aliases = map[string]string{
		"project": "database", "dataset": "schema", "target_project": "target_database", "target_dataset": "target_schema",
		"retries": "job_retries", "timeout_seconds": "job_execution_timeout_seconds", "dataproc_region": "compute_region",
	}
	a.profile = profileRules{
		fields: list(`method database execution_project schema location priority maximum_bytes_billed
			impersonate_service_account job_retry_deadline_seconds job_retries job_creation_timeout_seconds
			job_execution_timeout_seconds job_link_info_level_log timeout_seconds client_id token_uri compute_region
			dataproc_cluster_name gcs_bucket dataproc_batch project dataset retries dataproc_region`),
		defaults: named{"job_retries": value.Int(1), "job_link_info_level_log": no},
		complete: completeBigQuery,
	}
	r := &a.relation
	r.class, r.infoClass, r.infoInSchema = "BigQueryRelation", "BigQueryInformationSchema", true
	r.renameable, r.replaceable = list("table"), list("table view")
	r.fields, r.members = named{"location": value.None}, list("project dataset")
	r.matching = matchExactly
	a.column = columnRules{
		class: "BigQueryColumn", members: list("fields flatten mode"), hasMode: true,
		labels:  map[string]string{"TEXT": "STRING", "FLOAT": "FLOAT64", "INTEGER": "INT64"},
		strings: list("string"), integers: list("int64"), numerics: list("numeric"), floats: list("float64"),
		stringType: "character varying", stringSize: 256, sizeless: true, literal: "cast({value} as {type})",
	}
	a.members = list(`add_time_ingestion_partition_column alter_table_add_columns alter_table_add_remove_columns
		copy_table describe_relation get_bq_table get_columns_in_select_sql get_common_options get_dataset_location
		get_table_options get_view_options grant_access_to is_replaceable list_relations_without_caching list_schemas
		load_dataframe nest_column_data_types parse_partition_by sync_struct_columns update_columns
		update_table_description upload_file`)
	a.flags = map[string]bool{
		"bigquery_use_batch_source_freshness": false, "bigquery_noop_alter_relation_comment": false,
		"bigquery_reject_wildcard_metadata_source_freshness": false,
	}
}

func spark(a *Adapter) {
	a.QuoteChar, a.Quoting, a.Include = "`", Policy{}, Policy{Schema: true, Identifier: true}
	a.profile = profileRules{
		fields:   list("host port cluster endpoint schema organization"),
		defaults: named{"port": value.Int(443), "organization": value.S("0")},
		complete: func(output *value.Dict) { output.SetStr("database", value.None) },
	}
	a.relation.class, a.relation.twoLevels = "SparkRelation", true
	a.relation.fields = named{"is_delta": value.None, "is_hudi": value.None, "is_iceberg": value.None, "information": value.None}
	c := &a.column
	c.class, c.sizeless, c.untranslated = "SparkColumn", true, true
	c.numericType, c.literal = "decimal", "cast({value} as {type})"
}

func databricks(a *Adapter) {
	spark(a)
	a.Parents, a.Quoting, a.Include, a.quotesOnce = []string{"spark"}, allParts, allParts, true
	a.Aliases = map[string]string{"catalog": "database", "target_catalog": "target_database"}
	a.profile = profileRules{
		fields:   list("host http_path database schema session_properties catalog"),
		optional: list("session_properties"),
		complete: completeDatabricks,
	}
	r := &a.relation
	r.class, r.infoClass = "DatabricksRelation", "DatabricksInformationSchema"
	r.twoLevels, r.lowerCase, r.needsAlias, r.matching = false, true, true, matchAnyCase
	r.kinds = list("table view cte materialized_view foreign streaming_table metric_view function unknown")
	r.tableKinds = list("external managed managed_shallow_clone external_shallow_clone")
	r.renameable, r.replaceable = list("table view"), list("view materialized_view")
	r.fields = named{"is_delta": value.None, "metadata": value.None, "temporary": no}
	r.members = list("StreamingTable is_streaming_table is_hive_metastore")
	c := &a.column
	c.class, c.labels, c.untranslated, c.lowerCase = "DatabricksColumn", map[string]string{"LONG": "BIGINT"}, false, true
	a.members = list(`clean_sql compare_dbr_version compute_external_path generate_unique_temporary_table_suffix
		get_column_tags_from_model get_config_from_model get_persist_doc_columns get_relation_config has_dbr_capability
		is_cluster is_uniform parse_columns_and_constraints redact_credentials resolve_file_format
		update_tblproperties_for_uniform_iceberg valid_incremental_strategies`)
	a.flags = map[string]bool{
		"use_user_folder_for_python": true, "use_materialization_v2": false, "use_replace_on_for_insert_overwrite": true,
		"use_managed_iceberg": false, "use_concurrent_microbatch": false,
	}
}

func trino(a *Adapter) {
	a.Aliases = map[string]string{"catalog": "database"}
	a.profile = profileRules{
		fields:   list("host port user database schema cert prepared_statements_enabled catalog"),
		defaults: named{"prepared_statements_enabled": yes},
	}
	r := &a.relation
	r.class, r.matching = "TrinoRelation", matchAnyCase
	c := &a.column
	c.class, c.labels = "TrinoColumn", map[string]string{"STRING": "VARCHAR", "FLOAT": "DOUBLE"}
	c.strings, c.integers = list("varchar char"), list("tinyint smallint integer int bigint")
	c.numerics, c.floats = list("decimal"), list("real double+precision double")
	c.stringType, c.unsized, c.unsizedSize = "varchar", list("varchar"), 2147483646
	c.onlySized = list("varchar char decimal")
	a.flags = map[string]bool{"require_certificate_validation": false}
}

func athena(a *Adapter) {
	a.Aliases = map[string]string{"catalog": "database"}
	a.profile = profileRules{
		fields: list(`s3_staging_dir work_group skip_workgroup_check region_name database schema poll_interval
			aws_profile_name aws_access_key_id endpoint_url s3_data_dir s3_data_naming s3_tmp_table_dir debug_query_state
			seed_s3_upload_args lf_tags_database spark_work_group catalog`),
		defaults: named{
			"skip_workgroup_check": no, "poll_interval": value.Float(1),
			"s3_data_naming": value.S("schema_table_unique"), "debug_query_state": no,
		},
	}
	r := &a.relation
	r.class, r.members = "AthenaRelation", list("render_hive render_pure")
	r.fields = named{"s3_path_table_part": value.None, "detailed_table_type": value.None}
	c := &a.column
	c.class, c.labels = "AthenaColumn", map[string]string{"STRING": "VARCHAR", "TEXT": "VARCHAR"}
	c.members, c.extraRepr = list("quoted_hive is_array is_binary is_timestamp"), ", table_type=<TableType.TABLE: 'table'>"
	c.strings, c.stringType, c.stringSize, c.zeroSized = list("varchar string"), "varchar", 0, "varchar"
	c.spellings, c.spellsArrays = map[string]string{"binary": "varbinary", "varbinary": "varbinary", "timestamp": "timestamp"}, true
	a.members = list(`add_lf_tags add_lf_tags_to_database apply_lf_grants clean_up_partitions clean_up_table
		delete_from_glue_catalog delete_from_s3 drop_glue_database expire_glue_table_versions format_one_partition_key
		format_partition_keys format_value_for_partition generate_s3_location generate_unique_temporary_table_suffix
		get_glue_table get_glue_table_location get_glue_table_type is_list is_work_group_output_location_enforced
		list_relations_without_caching list_schemas murmur3_hash persist_docs_to_glue
		run_operation_with_potential_multiple_runs run_query_with_partitions_limit_catching swap_table upload_seed_to_s3`)
}

const (
	tsqlFields = `server database schema warehouse_snapshot_name snapshot_timestamp UID workspace_id authentication
		retries login_timeout query_timeout trace_flag encrypt trust_cert api_url `
	tsqlAliases = " user username auth TrustServerCertificate SQL_ATTR_TRACE"
)

func fabric(a *Adapter) {
	a.Aliases = map[string]string{
		"user": "UID", "username": "UID", "pass": "PWD", "password": "PWD", "server": "host",
		"trusted_connection": "windows_login", "auth": "authentication", "app_id": "client_id", "app_secret": "client_secret",
		"TrustServerCertificate": "trust_cert", "schema_auth": "schema_authorization", "SQL_ATTR_TRACE": "trace_flag",
	}
	a.profile = profileRules{
		fields: list(tsqlFields + tsqlAliases),
		defaults: named{
			"authentication": value.S("ActiveDirectoryServicePrincipal"), "retries": value.Int(3),
			"login_timeout": value.Int(0), "query_timeout": value.Int(0), "trace_flag": no, "encrypt": yes,
			"trust_cert": no, "api_url": value.S("https://api.fabric.microsoft.com/v1"),
		},
	}
	r := &a.relation
	r.class, r.kinds = "FabricRelation", list("table view ephemeral cte")
	r.empty = "(select * from {relation} where 1=0) AS _dbt_limit_subq"
	r.limited = "(select TOP {limit} * from {relation}) AS _dbt_limit_subq"
	a.column = columnRules{
		class: "FabricColumn",
		labels: map[string]string{
			"STRING": "VARCHAR(8000)", "VARCHAR": "VARCHAR(8000)", "NVARCHAR": "VARCHAR(8000)", "CHAR": "CHAR(1)", "NCHAR": "CHAR(1)",
			"TIMESTAMP": "DATETIME2(6)", "DATETIME2": "DATETIME2(6)", "TIME": "TIME(6)", "INTEGER": "INT", "TINYINT": "SMALLINT",
			"BOOLEAN": "BIT", "MONEY": "DECIMAL", "SMALLMONEY": "DECIMAL", "VARBINARY": "VARBINARY(MAX)", "BINARY": "BINARY(1)",
		},
		strings: list("varchar char"), integers: list("int integer bigint smallint tinyint"),
		numerics: list("numeric decimal money smallmoney"), floats: list("float real"),
		stringType: "varchar", stringSize: 8000, zeroSized: "varchar(8000)",
		spellings: map[string]string{"datetime2": "datetime2(6)"}, literal: "cast('{value}' as {type})",
	}
	for _, name := range list("DATETIME2(6) DATE FLOAT REAL INT BIGINT SMALLINT BIT DECIMAL NUMERIC UNIQUEIDENTIFIER") {
		a.column.labels[name] = name
	}
	a.members = list("render_column_constraint")
	a.flags = map[string]bool{"empty": false}
}

func sqlserver(a *Adapter) {
	integers := append(a.column.integers, "int")
	fabric(a)
	a.Parents = []string{"fabric"}
	a.profile.fields = list(tsqlFields + "port" + tsqlAliases)
	a.profile.defaults["port"], a.profile.defaults["authentication"] = value.Int(1433), value.S("sql")
	r := &a.relation
	r.class, r.kinds, r.maxName, r.needsAlias = "SQLServerRelation", list("table view cte"), 127, true
	r.members = list("relation_max_name_length")
	r.empty = "(select * from {relation} where 1=0) AS {alias}"
	r.limited = "(select TOP {limit} * from {relation}) AS {alias}"
	a.column.class, a.column.integers = "SQLServerColumn", integers
}
