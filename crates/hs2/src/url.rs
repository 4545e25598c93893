//! `jdbc:hive2://host:port/database;parameter=…?setting=…#variable=…`
//!
//! A URL may hold a password, so no error here repeats a value from it.

use std::time::Duration;

use percent_encoding::percent_decode_str;

use crate::{Authentication, Config, Error, Http, Password, Protection, Result, Tls};

/// The JDBC driver's parameters that change nothing for this client.
const IGNORED: [&str; 6] =
    ["applicationname", "cookiename", "kerberosauthtype", "retries", "truststorepassword", "truststoretype"];

impl Config {
    /// Reads a URL as Hive's JDBC driver takes it. An unknown parameter is refused, since a misspelt
    /// `ssl` would send the password in the clear.
    ///
    /// ```
    /// let url = "jdbc:hive2://hive.example.com:10001/sales;transportMode=http;ssl=true?tez.queue.name=etl";
    /// let config = hs2::Config::from_url(url)?;
    /// assert_eq!(config.address(), "hive.example.com:10001");
    /// assert_eq!(config.settings["tez.queue.name"], "etl");
    /// # Ok::<(), hs2::Error>(())
    /// ```
    pub fn from_url(url: &str) -> Result<Self> {
        let rest = ["jdbc:hive2://", "jdbc:kyuubi://", "hive2://"]
            .iter()
            .find_map(|start| url.trim().strip_prefix(start));
        let rest = rest.ok_or_else(|| bad("it must start with jdbc:hive2://"))?;
        let (rest, variables) = rest.split_once('#').unwrap_or((rest, ""));
        let (rest, settings) = rest.split_once('?').unwrap_or((rest, ""));
        let (rest, parameters) = rest.split_once(';').unwrap_or((rest, ""));
        let (address, database) = rest.split_once('/').unwrap_or((rest, ""));
        if rest.contains('@') {
            return Err(bad("the user goes after the database, as ;user=NAME"));
        }

        let mut reader = Reader::default();
        reader.config.database = Some(decode(database)?).filter(|name| !name.is_empty());
        reader.config.variables = pairs(variables)?.into_iter().collect();
        for (key, value) in pairs(settings)? {
            match key.as_str() {
                "hive.server2.transport.mode" => reader.take("transportMode", value)?,
                "hive.server2.thrift.http.path" => reader.take("httpPath", value)?,
                _ => drop(reader.config.settings.insert(key, value)),
            }
        }
        pairs(parameters)?.into_iter().try_for_each(|(key, value)| reader.take(&key, value))?;
        reader.finish(address)
    }
}

/// Parameters come in any order, so those that depend on each other wait here.
#[derive(Default)]
struct Reader {
    config: Config,
    uses_http: bool,
    http: Http,
    uses_tls: bool,
    tls: Tls,
    wants_kerberos: bool,
    principal: Option<String>,
    protection: Protection,
}

impl Reader {
    fn take(&mut self, key: &str, value: String) -> Result<()> {
        let one_of = |words: &[&str]| {
            let found = words.iter().position(|word| word.eq_ignore_ascii_case(&value));
            found.ok_or_else(|| bad(format!("{key} must be {}", words.join(" or "))))
        };
        let number = || value.parse::<u32>().map_err(|_| bad(format!("{key} must be a whole number")));
        let seconds = || number().map(|n| if n == 0 { Duration::MAX } else { Duration::from_secs(n.into()) });
        match key.to_lowercase().as_str() {
            "user" => {
                self.config.user =
                    Some(value).filter(|name| !name.is_empty()).unwrap_or(Config::default().user)
            }
            "password" => self.config.password = Some(Password::new(value)),
            "hive.server2.proxy.user" => self.config.proxy_user = Some(value),
            "auth" => match one_of(&["noSasl", "kerberos", "none", "plain", "ldap", "pam", "custom"])? {
                0 => self.config.authentication = Authentication::NoSasl,
                mode => self.wants_kerberos = mode == 1,
            },
            "principal" => self.principal = Some(value),
            "saslqop" | "sasl.qop" => {
                let levels = [Protection::None, Protection::Integrity, Protection::Privacy];
                self.protection = levels[one_of(&["auth", "auth-int", "auth-conf"])?];
            }
            "transportmode" => self.uses_http = one_of(&["http", "binary"])? == 0,
            "httppath" => self.http.path = value,
            "cookieauth" => self.http.cookie_login = one_of(&["true", "false"])? == 0,
            "ssl" => self.uses_tls = one_of(&["true", "false"])? == 0,
            "ssltruststore" => self.tls.trusted = Some(value.into()),
            "fetchsize" => {
                self.config.fetch_size = Some(number()?).filter(|n| *n > 0).unwrap_or(self.config.fetch_size)
            }
            "connecttimeout" => self.config.connect_timeout = seconds()?,
            "sockettimeout" => self.config.reply_timeout = seconds()?,
            "servicediscoverymode" | "zookeepernamespace" => {
                return Err(bad("ZooKeeper discovery is not supported. Name one HiveServer2 and its port"));
            }
            known if IGNORED.contains(&known) => {}
            _ => self.take_other(key, value)?,
        }
        Ok(())
    }

    fn take_other(&mut self, key: &str, value: String) -> Result<()> {
        if let Some(name) = key.strip_prefix("http.header.") {
            self.http.headers.insert(name.to_owned(), Password::new(value));
        } else if let Some(name) = key.strip_prefix("http.cookie.") {
            self.http.cookies.insert(name.to_owned(), Password::new(value));
        } else if self.config.password.is_some() {
            // It may be the tail of the password.
            return Err(bad(
                "a parameter after the password is not supported. In a password, write ; as %3B",
            ));
        } else {
            return Err(bad(format!("the parameter {key} is not supported")));
        }
        Ok(())
    }

    fn finish(self, address: &str) -> Result<Config> {
        let mut config = self.config;
        let (host, port) = host_and_port(address)?;
        config.host = host.to_owned();
        config.port = port.unwrap_or(if self.uses_http { 10001 } else { 10000 });
        if self.tls.trusted.is_some() && !self.uses_tls {
            return Err(bad("sslTrustStore needs ssl=true"));
        }
        config.tls = self.uses_tls.then_some(self.tls);
        config.http = self.uses_http.then_some(self.http);
        match self.principal {
            // As in the JDBC driver, noSasl wins.
            _ if config.authentication == Authentication::NoSasl => {}
            Some(principal) => {
                config.authentication = Authentication::Kerberos { principal, protection: self.protection }
            }
            None if self.wants_kerberos || self.protection != Protection::None => {
                return Err(bad("Kerberos needs the server's name, as principal=hive/_HOST@REALM"));
            }
            None => {}
        }
        Ok(config)
    }
}

fn host_and_port(address: &str) -> Result<(&str, Option<u16>)> {
    if address.contains(',') {
        return Err(bad("it lists several hosts. Name one HiveServer2"));
    }
    let (host, port) = match address.rsplit_once(':').filter(|_| !address.ends_with(']')) {
        Some((host, port)) => {
            (host, Some(port.parse().map_err(|_| bad("the port must be a number up to 65535"))?))
        }
        None => (address, None),
    };
    match host.trim_start_matches('[').trim_end_matches(']') {
        "" => Err(bad("it names no host")),
        host => Ok((host, port)),
    }
}

fn pairs(list: &str) -> Result<Vec<(String, String)>> {
    let pair = |item: &str| {
        let cure = "each item after ; ? or # must be NAME=VALUE. In a value, write them as %3B %3F %23";
        let (key, value) = item.split_once('=').ok_or_else(|| bad(cure))?;
        Ok((decode(key.trim())?, decode(value)?))
    };
    list.split(';').filter(|item| !item.trim().is_empty()).map(pair).collect()
}

fn decode(text: &str) -> Result<String> {
    Ok(percent_decode_str(text).decode_utf8().map_err(|_| bad("a % escape in it is not UTF-8"))?.into_owned())
}

fn bad(fault: impl std::fmt::Display) -> Error {
    Error::Config(format!("the JDBC URL cannot be used: {fault}"))
}
