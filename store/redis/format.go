package redis

// FormatVersion is that of the data which this program reads and writes.
const FormatVersion = formatVersion
