package kinds

var (
	hashed   = fields(required("algorithm", text, "The name of the hash algorithm.", "sha256"))
	hashData = required("data_b64", base64, "The bytes to hash.", "YWJj")
	chunks   = required("chunks", listOf(base64), "The input, in pieces.", "[YQ==, YmM=]")
	fullData = required("full_data_b64", base64, "The input, whole.", "YWJj")
)

func hashExample(fields string) Example {
	return Example{Backend: "python_module(hashlib)", Fields: fields}
}

var hashKinds = []*Kind{
	{
		Name: "hash_known_vector", On: Python | C, Calls: calls("new", "EVP_get_digestbyname", "EVP_Digest"),
		Doc:     "Hashes bytes and compares the digest: through `new` in Python, through the EVP functions in C.",
		Record:  hashed.with(hashData, required("expected_hex", &Type{Form: Hex}, "The digest.", "900150983cd24fb0d6963f7d28e17f72").expected()),
		Example: hashExample("algorithm: md5\ndata_b64: YWJj\nexpected_hex: 900150983cd24fb0d6963f7d28e17f72"),
	},
	{
		Name: "hash_incremental", On: Python, Calls: calls("new"),
		Doc:     "Updating a hash chunk by chunk must equal hashing the whole at once.",
		Record:  hashed.with(chunks, fullData),
		Example: hashExample("algorithm: sha256\nchunks: [YQ==, YmM=]\nfull_data_b64: YWJj"),
	},
	{
		Name: "hash_object_attr", On: Python, Calls: calls("new"),
		Doc: "Compares an attribute of a new hash object.",
		Record: hashed.with(
			required("attr", text, "The attribute's name.", "digest_size"),
			required("expected", pythonValue, "Its value.", "32").expected(),
			tolerance,
		),
		Example: hashExample("algorithm: sha256\nattr: digest_size\nexpected: 32"),
	},
	{
		Name: "hash_digest_consistency", On: Python, Calls: calls("new"),
		Doc:     "A hash's `digest` must agree with its `hexdigest` and `digest_size`.",
		Record:  hashed.with(hashData),
		Example: hashExample("algorithm: sha1\ndata_b64: YWJj"),
	},
	{
		Name: "hash_copy_independence", On: Python, Calls: calls("new"),
		Doc: "Updating a hash's `copy` must leave the original alone.",
		Record: hashed.with(
			required("initial_data_b64", base64, "What is hashed before the copy.", "YQ=="),
			required("extra_data_b64", notEmpty(base64), "What only the copy is given.", "YmM="),
		),
		Example: hashExample("algorithm: sha256\ninitial_data_b64: YQ==\nextra_data_b64: YmM="),
	},
	{
		Name: "hash_api_equivalence", On: Python, Calls: callsNamed([]string{"algorithm"}, "new"),
		Doc:     "`new(algorithm)` must give the same digest as the constructor of that name.",
		Record:  hashed.with(hashData),
		Example: hashExample("algorithm: sha512\ndata_b64: YWJj"),
	},
}
