package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"os"
	"strings"
	"time"
)

// writeArchive packs a flat folder as the path's extension says.
func writeArchive(path string, files fs.FS) error {
	pack := packTarGz
	if strings.HasSuffix(path, ".zip") {
		pack = packZip
	}
	var packed bytes.Buffer
	if err := pack(&packed, files); err != nil {
		return err
	}
	return os.WriteFile(path, packed.Bytes(), 0o644)
}

func packZip(w io.Writer, files fs.FS) error {
	archive := zip.NewWriter(w)
	return errors.Join(archive.AddFS(files), archive.Close())
}

// packTarGz writes its own headers: AddFS would record the builder's account, and on Windows no execute bit.
func packTarGz(w io.Writer, files fs.FS) error {
	entries, err := fs.ReadDir(files, ".")
	if err != nil {
		return err
	}
	compressed := gzip.NewWriter(w)
	archive := tar.NewWriter(compressed)
	for _, entry := range entries {
		data, err := fs.ReadFile(files, entry.Name())
		if err != nil {
			return err
		}
		header := &tar.Header{Name: entry.Name(), Size: int64(len(data)), Mode: 0o644, ModTime: time.Now().Truncate(time.Second)}
		if entry.Name() == "dbtls" {
			header.Mode = 0o755
		}
		if err := archive.WriteHeader(header); err != nil {
			return err
		}
		if _, err := archive.Write(data); err != nil {
			return err
		}
	}
	return errors.Join(archive.Close(), compressed.Close())
}
