package {{package}};

/** What a record holds. The table's properties say which columns read each field. */
public enum Field {
{{fields}};

  private final String fieldName;

  Field(String fieldName) {
    this.fieldName = fieldName;
  }

  /** The field of exactly this name, or else of this name in another letter case, or else null. */
  static Field named(String name) {
    Field inOtherCase = null;
    for (Field field : values()) {
      if (field.fieldName.equals(name)) {
        return field;
      } else if (inOtherCase == null && field.fieldName.equalsIgnoreCase(name)) {
        inOtherCase = field;
      }
    }
    return inOtherCase;
  }
}
