//! The contents of a file, which the blobs in it can share.

use std::ops::Deref;
use std::sync::Arc;

/// Bytes in any container, such as a `Vec` or a memory map. A clone shares them.
#[derive(Clone)]
pub struct FileBytes(Arc<dyn AsRef<[u8]> + Send + Sync>);

impl FileBytes {
    /// Takes over `container`, which must always give the same bytes.
    pub fn new(container: impl AsRef<[u8]> + Send + Sync + 'static) -> Self {
        Self(Arc::new(container))
    }
}

impl<T: Into<Vec<u8>>> From<T> for FileBytes {
    fn from(bytes: T) -> Self {
        Self::new(bytes.into())
    }
}

impl Deref for FileBytes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        (*self.0).as_ref()
    }
}
