import java.io.ByteArrayInputStream;
import java.lang.instrument.Instrumentation;
import javassist.ClassPool;
import javassist.CtClass;

/** An agent that holds Jetty on loopback. In HTTP mode, Hive ignores the host in its settings. */
public final class LoopbackJetty {
  private static final String CONNECTOR = "org/eclipse/jetty/server/AbstractNetworkConnector";

  public static void premain(String options, Instrumentation instrumentation) {
    instrumentation.addTransformer(
        (loader, name, redefined, domain, code) -> CONNECTOR.equals(name) ? withLoopbackHost(code) : null);
  }

  private static byte[] withLoopbackHost(byte[] code) {
    try {
      CtClass connector = ClassPool.getDefault().makeClass(new ByteArrayInputStream(code));
      connector.getDeclaredMethod("getHost").setBody("return \"127.0.0.1\";");
      return connector.toBytecode();
    } catch (Throwable failure) {
      // Java would ignore an exception, and the server would listen on every interface.
      failure.printStackTrace();
      Runtime.getRuntime().halt(1);
      return null;
    }
  }
}
