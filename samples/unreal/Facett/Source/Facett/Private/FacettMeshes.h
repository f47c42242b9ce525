#pragma once

#include "Bridge/Meshes.h"
#include "CoreMinimal.h"
#include "UObject/WeakObjectPtr.h"
#include "UObject/WeakObjectPtrTemplates.h"

class AActor;
class UMaterialInterface;
class UProceduralMeshComponent;

inline FVector FromFacett(const facett::Vector& Parts)
{
	return FVector(Parts[0], Parts[1], Parts[2]);
}

inline facett::Vector ToFacett(const FVector& Value)
{
	return {Value.X, Value.Y, Value.Z};
}

enum class EFacettMeshUse : uint8
{
	Ground,
	Water,
	Collision
};

/** Procedural mesh components of one actor, which keeps them and the material alive. */
class FFacettMeshes final : public facett::unreal::Meshes
{
public:
	FFacettMeshes(AActor& InOwner, EFacettMeshUse InUse, UMaterialInterface* InMaterial);

	virtual void replace(int Mesh, const facett::unreal::MeshData& Data) override;
	virtual void move_vertices(int Mesh, const facett::unreal::MeshData& Data) override;
	virtual void set_enabled(int Mesh, bool bIsEnabled) override;

	void DestroyComponents();

private:
	UProceduralMeshComponent* MakeComponent() const;
	/** Fills the arrays below and moves the component. Null if something else has destroyed it. */
	UProceduralMeshComponent* Prepare(int32 Mesh, const facett::unreal::MeshData& Data);

	AActor& Owner;
	EFacettMeshUse Use;
	TWeakObjectPtr<UMaterialInterface> Material;
	TArray<TWeakObjectPtr<UProceduralMeshComponent>> Components;
	TArray<FVector> Positions;
	TArray<FVector> Normals;
	TArray<FVector2D> UVs;
	TArray<FColor> Colours;
};
