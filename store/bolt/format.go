package bolt

// FormatVersion is that of the files which this program reads and writes.
const FormatVersion = formatVersion
