use std::borrow::Cow;
use std::sync::OnceLock;

use serde::{Deserialize, Deserializer, Serialize, de::DeserializeOwned};

/// A value that stays encoded until it is read. A scan reads a few articles, so it should not pay to load them all.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(bound = "")]
pub struct Packed<T> {
    #[serde(serialize_with = "serde_bytes::serialize", deserialize_with = "owned")]
    pub(super) bytes: Cow<'static, [u8]>,
    #[serde(skip, default = "OnceLock::new")]
    value: OnceLock<T>,
}

impl<T: Serialize + DeserializeOwned + Default> Packed<T> {
    pub fn new(value: T) -> Self {
        Self { bytes: encode(&value).into(), value: value.into() }
    }

    pub(super) fn encoding(value: &T) -> Self {
        Self::of_bytes(encode(value).into())
    }

    pub(super) fn of_bytes(bytes: Cow<'static, [u8]>) -> Self {
        Self { bytes, value: OnceLock::new() }
    }

    pub fn get(&self) -> &T {
        let decode = || postcard::from_bytes(&self.bytes).expect("these bytes were encoded from this type");
        self.value.get_or_init(|| if self.bytes.is_empty() { T::default() } else { decode() })
    }
}

pub(super) fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).expect("plain data always encodes")
}

fn owned<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Cow<'static, [u8]>, D::Error> {
    serde_bytes::deserialize::<Vec<u8>, D>(deserializer).map(Cow::Owned)
}
