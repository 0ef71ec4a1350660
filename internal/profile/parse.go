package profile

// Parse reads a profile from data, as Load does from a file. Errors name path.
func Parse(path string, data []byte) (*Profile, error) { return parse(path, data) }
