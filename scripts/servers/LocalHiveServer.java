import java.io.IOException;
import java.lang.reflect.Field;
import java.net.URL;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hive.service.cli.thrift.ThriftCLIService;
import org.apache.hive.service.server.HiveServer2;

/** HiveServer2 on the host that its settings name. Left alone, 2.3 and 3.1 listen on every interface. */
public final class LocalHiveServer {
  public static void main(String[] arguments) {
    try {
      stopSharingOpenJars();
      start(new HiveConf());
    } catch (Throwable failure) {
      // Threads that have already started would keep a failed server's process alive.
      failure.printStackTrace();
      System.exit(1);
    }
  }

  /** A session that ends closes the jars in Java's shared cache, under any other that is reading one. */
  private static void stopSharingOpenJars() throws IOException {
    new URL("file:/").openConnection().setDefaultUseCaches(false);
  }

  private static void start(HiveConf settings) throws ReflectiveOperationException {
    HiveServer2 server = new HiveServer2();
    server.init(settings);
    Object listener =
        server.getServices().stream().filter(ThriftCLIService.class::isInstance).findFirst().get();
    Field bindHost = ThriftCLIService.class.getDeclaredField("hiveHost");
    bindHost.setAccessible(true);
    bindHost.set(listener, settings.getVar(HiveConf.ConfVars.HIVE_SERVER2_THRIFT_BIND_HOST));
    server.start();
  }
}
