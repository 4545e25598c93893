use crate::{Authentication, Config, Password, Protection};

fn read(url: &str) -> Config {
    Config::from_url(url).unwrap()
}

#[test]
fn every_part_is_read() {
    let config = read(
        "jdbc:hive2://h:1/db;user=ann;password=a%3Bb=c;ssl=true;sslTrustStore=/ca.pem;transportMode=http;\
         httpPath=gateway/hive;http.header.X-Team=etl;fetchSize=5?a=1;b=2#c=3",
    );
    assert_eq!((config.address(), config.database.as_deref()), ("h:1".into(), Some("db")));
    assert_eq!((config.user.as_str(), config.password_to_send(), config.fetch_size), ("ann", "a;b=c", 5));
    assert_eq!(config.tls.unwrap().trusted.unwrap().to_str(), Some("/ca.pem"));
    let http = config.http.unwrap();
    assert_eq!((http.path.as_str(), &http.headers["X-Team"]), ("gateway/hive", &Password::new("etl")));
    assert_eq!((config.settings["b"].as_str(), config.variables["c"].as_str()), ("2", "3"));
}

#[test]
fn what_is_left_out_has_the_servers_default() {
    assert_eq!(read(" jdbc:hive2://h\n").address(), "h:10000");
    assert_eq!(read("jdbc:hive2://[::1]/").address(), "[::1]:10000");
    let old_style = read("jdbc:hive2://h/?hive.server2.transport.mode=http");
    assert_eq!((old_style.port, old_style.http.unwrap().path.as_str()), (10001, "cliservice"));
    assert_eq!(read("jdbc:hive2://h:1;auth=NOSASL;").authentication, Authentication::NoSasl);
}

#[test]
fn a_principal_turns_on_kerberos() {
    let expected =
        Authentication::Kerberos { principal: "hive/_HOST@R".into(), protection: Protection::Privacy };
    assert_eq!(read("jdbc:hive2://h/;saslQop=auth-conf;principal=hive/_HOST@R").authentication, expected);
}

#[test]
fn a_refusal_says_why_and_repeats_no_secret() {
    for (url, words) in [
        ("http://h/;password=hunter2", "must start with"),
        ("jdbc:hive2:///db", "no host"),
        ("jdbc:hive2://ann:hunter2@h", ";user=NAME"),
        ("jdbc:hive2://h:99999", "port"),
        ("jdbc:hive2://a,b/;serviceDiscoveryMode=zooKeeper", "ZooKeeper"),
        ("jdbc:hive2://h/;sll=true;password=hunter2", "sll is not supported"),
        ("jdbc:hive2://h/;password=a;hunter2=b", "%3B"),
        ("jdbc:hive2://h/;password=a#hunter2", "%23"),
        ("jdbc:hive2://h/;ssl=yes", "true or false"),
        ("jdbc:hive2://h/;sslTrustStore=ca.pem", "needs ssl=true"),
        ("jdbc:hive2://h/;saslQop=auth-conf", "principal"),
    ] {
        let error = Config::from_url(url).unwrap_err().to_string();
        assert!(error.contains(words) && !error.contains("hunter2"), "{url}: {error}");
    }
}
