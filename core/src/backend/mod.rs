//! The backend stage.
