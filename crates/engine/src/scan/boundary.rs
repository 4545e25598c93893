//! What the lines of a text tell about its records without parsing it.

/// The first position in `text` where a top-level value certainly starts, whatever came before the text.
///
/// No string holds a line end, and inside a value a comma must follow `}` or `]` before anything else opens. So a
/// line that opens a value, after a line that closes one, is at the top level, and no valid value runs across it.
pub fn next_value_start(text: &[u8]) -> Option<usize> {
    memchr::memchr_iter(b'\n', text)
        .map(|line_end| line_end + 1)
        .find(|&at| opens(&text[at..]) && matches!(text[..at].trim_ascii_end(), [.., b'}' | b']']))
}

/// Whether a value starts right here or on any later line.
pub fn has_line_that_opens(text: &[u8]) -> bool {
    lines(text).any(|line| {
        let line = line.strip_prefix(b",").unwrap_or(line);
        opens(line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line).trim_ascii_start())
    })
}

/// Whether a value that failed at the last byte of `text` is one bad line, and not a document of many lines.
///
/// A line that is cut off may swallow the records that follow it, but those start at the margin and end without
/// a comma, which the lines of a document do not.
pub fn is_one_bad_line(text: &[u8]) -> bool {
    let mut later_lines = lines(text).filter(|line| !line.trim_ascii().is_empty());
    later_lines.next();
    let last = later_lines.next_back();
    let continues_document = |line: &[u8]| matches!(line, [b' ' | b'\t' | b'"' | b'}' | b']' | b',', ..]);
    let ends_with_comma = |line: &[u8]| line.trim_ascii_end().ends_with(b",");
    !last.is_some_and(continues_document) && later_lines.all(|line| opens(line) && !ends_with_comma(line))
}

/// What a line that is no JSON seems to be, and what to do about it.
pub fn other_format(text: &[u8]) -> Option<&'static str> {
    let line = lines(&text[..text.len().min(200)]).next()?;
    if line.contains(&0) {
        Some("the bytes are no text")
    } else if line.starts_with(b"<") {
        Some("the text looks like XML or HTML. Export it as JSON")
    } else {
        let is_delimited = !line.starts_with(b"#")
            && !line.starts_with(b"//")
            && line.iter().any(|byte| b",;\t".contains(byte));
        (is_delimited && !line.contains(&b'{'))
            .then_some("the text looks like CSV, which Hive reads with OpenCSVSerde. Give JSON or Avro")
    }
}

fn lines(text: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> {
    text.split(|byte| matches!(byte, b'\n' | b'\r'))
}

fn opens(text: &[u8]) -> bool {
    matches!(text, [b'{' | b'[', ..])
}
