//! Serves a site from memory, on loopback only, the way GitHub Pages would.

use std::net::{Ipv4Addr, SocketAddr};
use std::sync::RwLock;

use anyhow::{Result, anyhow};
use tiny_http::{Header, Request, Response};

use crate::Files;

pub struct Server {
    http: tiny_http::Server,
    files: RwLock<Files>,
}

impl Server {
    pub fn bind(port: u16, files: Files) -> Result<Self> {
        let http = tiny_http::Server::http((Ipv4Addr::LOCALHOST, port));
        let http =
            http.map_err(|error| anyhow!("cannot listen on port {port}: {error}. Choose another with --port"))?;
        Ok(Self { http, files: RwLock::new(files) })
    }

    pub fn address(&self) -> SocketAddr {
        self.http.server_addr().to_ip().expect("it listens on an IP address")
    }

    pub fn replace(&self, files: Files) {
        *self.files.write().expect("no request panicked") = files;
    }

    /// Answers requests until the process ends.
    pub fn run(&self) {
        std::thread::scope(|scope| {
            for request in self.http.incoming_requests() {
                let response = self.response(&request);
                // A browser that hangs up early is no fault of ours.
                scope.spawn(|| request.respond(response).ok());
            }
        });
    }

    fn response(&self, request: &Request) -> Response<std::io::Cursor<Vec<u8>>> {
        let header = |name: &str, value: &str| Header::from_bytes(name, value).expect("the header is ASCII");
        // A web page can point its own name at 127.0.0.1, and would then be able to read a team's private entries.
        let host = request
            .headers()
            .iter()
            .find(|header| header.field.equiv("Host"))
            .map_or("localhost", |host| host.value.as_str());
        if !["localhost", "127.0.0.1"].contains(&host.split(':').next().unwrap_or_default()) {
            return Response::from_string("This server answers only as localhost.").with_status_code(403);
        }
        let files = self.files.read().expect("no request panicked");
        let path = request.url().split('?').next().unwrap_or_default().trim_start_matches('/');
        let name = if path.is_empty() || path.ends_with('/') { format!("{path}index.html") } else { path.to_owned() };
        if files.contains_key(&format!("{name}/index.html")) {
            return Response::from_string("")
                .with_status_code(301)
                .with_header(header("Location", &format!("/{name}/")));
        }
        let (name, status) = if files.contains_key(&name) { (name.as_str(), 200) } else { ("404.html", 404) };
        Response::from_data(files.get(name).cloned().unwrap_or_default())
            .with_status_code(status)
            .with_header(header("Content-Type", media_type(name)))
            .with_header(header("Cache-Control", "no-cache"))
    }
}

fn media_type(name: &str) -> &'static str {
    match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("js") => "text/javascript",
        Some("txt") => "text/plain; charset=utf-8",
        Some("css") => "text/css",
        Some("wasm") => "application/wasm",
        Some("svg") => "image/svg+xml",
        Some("json" | "webmanifest") => "application/json",
        Some("xml") => "application/xml",
        _ => "application/octet-stream",
    }
}
