import javax.security.sasl.AuthenticationException;
import org.apache.hive.service.auth.PasswdAuthenticationProvider;

/** Lets in one user, whose password has a character that a URL must escape. */
public final class OnePassword implements PasswdAuthenticationProvider {
  @Override
  public void Authenticate(String user, String password) throws AuthenticationException {
    if (!"tester".equals(user) || !"open;sesame".equals(password)) {
      throw new AuthenticationException("wrong user or password");
    }
  }
}
