import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.Statement;

/** Reads every row of a query through Hive's JDBC driver, and prints how many rows and values it saw. */
public final class JdbcFetch {
  public static void main(String[] arguments) throws Exception {
    Class.forName("org.apache.hive.jdbc.HiveDriver");
    try (Connection connection = DriverManager.getConnection(arguments[0]);
        Statement statement = connection.createStatement()) {
      statement.setFetchSize(10_000);
      ResultSet result = statement.executeQuery(arguments[1]);
      int columns = result.getMetaData().getColumnCount();
      long rows = 0;
      long values = 0;
      for (; result.next(); rows++) {
        for (int column = 1; column <= columns; column++) {
          values += result.getObject(column) == null ? 0 : 1;
        }
      }
      System.out.println(rows + " " + values);
    }
  }
}
