//! Takes the dialogs that `dialogs.js` sends as requests, and holds each until it is answered.

use std::{collections::HashMap, io};

use http_body_util::{BodyExt, Limited};
use hyper::{Request, Response, body::Incoming, header};
use reqwest::Body;
use tokio::sync::{mpsc, oneshot};

use crate::monitor::Dialog;

pub(super) const PATH: &str = "/.webhelm-dialog";

/// With a longer message, the page opens a real dialog.
const LONGEST: usize = 1 << 20;

pub struct Question {
    pub dialog: Dialog,
    /// The address of the tab, if the frame that asks may read it.
    pub url: String,
    /// Another window opened the tab.
    pub opened: bool,
    /// Takes the text if the dialog is accepted.
    pub reply: oneshot::Sender<Option<String>>,
}

pub(super) async fn ask(
    request: Request<Incoming>,
    questions: &mpsc::UnboundedSender<Question>,
) -> io::Result<Response<Body>> {
    let body = Limited::new(request.into_body(), LONGEST).collect().await.map_err(io::Error::other)?.to_bytes();
    let fields: HashMap<_, _> = url::form_urlencoded::parse(&body).collect();
    let [kind, message, value, url, opened] =
        ["kind", "message", "value", "url", "opened"].map(|name| fields.get(name).map_or("", |field| field));
    let (reply, answer) = oneshot::channel();
    let _ = questions.send(Question {
        dialog: Dialog::of_page(kind, message, value),
        url: url.to_owned(),
        opened: !opened.is_empty(),
        reply,
    });
    let answer = answer.await.map_err(io::Error::other)?.map_or("0".to_owned(), |text| format!("1{text}"));
    let response = Response::builder().header(header::CONTENT_TYPE, "text/plain; charset=utf-8");
    response.body(answer.into()).map_err(io::Error::other)
}
